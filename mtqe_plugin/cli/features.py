"""`mtqe features`"""

from argparse import Namespace

from mtqe_plugin.cli.console import stages
from mtqe_plugin.cli.labelled import reading_engine, recipe_of
from mtqe_plugin.cli.running import input_path
from mtqe_plugin.cli.tables import print_table
from mtqe_plugin.errors import ConfigError, InputError
from mtqe_plugin.learning.resources import Recipe, build_extractor, feature_ids
from mtqe_plugin.model_folder import TrainedModel
from mtqe_plugin.predictors.quest.batch import Pairs
from mtqe_plugin.predictors.quest.extractor import Extractor
from mtqe_plugin.predictors.quest.features import FEATURES


def run(arguments: Namespace) -> int:
    engine = reading_engine(arguments)
    recipe = recipe_of(arguments, engine)
    if arguments.list:
        features = [FEATURES[name] for name in feature_ids(recipe.features) if name in FEATURES]
        print_table(["id", "group", "value (S: source, T: translation)"], [feature[:3] for feature in features])
        return 0
    path = input_path(arguments)
    if not (segments := [entry.segment for entry in engine.read(path, arguments.source).entries]):
        raise InputError("holds no segments", path)
    pairs = Pairs.of(segments)
    if not arguments.predictor:
        with stages() as progress:
            extractor = build_extractor(segments, pairs, recipe, progress)
    elif recipe != Recipe():
        raise ConfigError("a trained model has its own features and resources; leave out the options that choose them")
    elif (model := TrainedModel(arguments.predictor)).manifest["predictor"] != "quest":
        raise ConfigError("is not a quest model", model.folder)
    elif (extractor := Extractor.load(model)).needs_decoder and not all(pairs.log_probs):
        raise InputError("lacks the decoder's log probabilities, which the model needs", path)
    print(*extractor.ids, sep="\t")
    for row in extractor.table(pairs).tolist():
        print("\t".join([f"{value:.8g}" for value in row]))
    return 0
