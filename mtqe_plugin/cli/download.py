"""`mtqe download`"""

from argparse import Namespace

from mtqe_plugin import locations
from mtqe_plugin.cli.console import say
from mtqe_plugin.hooks import PredictorSetup
from mtqe_plugin.predictors.neural.predictor import NeuralPredictor


def run(arguments: Namespace) -> int:
    setup = PredictorSetup(locations.cache_dir(), encoder_dir=arguments.encoder or locations.encoder_dir())
    store = NeuralPredictor(setup).store
    store.ready_files()
    say(f"the model is ready in {store.folder}")
    return 0
