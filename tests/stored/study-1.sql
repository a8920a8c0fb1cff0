PRAGMA application_id = 1836347749;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE answers (
    rater TEXT, question INTEGER REFERENCES questions,
    value INTEGER, -- NULL: the rater could not understand the source
    seconds REAL, given_at TEXT DEFAULT CURRENT_TIMESTAMP,
    PRIMARY KEY (rater, question)
);
INSERT INTO "answers" VALUES('first',0,5,2.0,'2027-01-04 12:05:57');
INSERT INTO "answers" VALUES('first',1,4,1.0,'2027-01-04 12:05:57');
CREATE TABLE questions (
    id INTEGER PRIMARY KEY, screen INTEGER, scale TEXT,
    translation INTEGER REFERENCES translations, rival INTEGER REFERENCES translations
);
INSERT INTO "questions" VALUES(0,0,'adequacy',0,NULL);
INSERT INTO "questions" VALUES(1,0,'fluency',0,NULL);
CREATE TABLE segments (id INTEGER PRIMARY KEY, source TEXT, reference TEXT);
INSERT INTO "segments" VALUES(0,'One',NULL);
CREATE TABLE study (mode TEXT, source_lang TEXT, target_lang TEXT, systems TEXT, token TEXT);
INSERT INTO "study" VALUES('rate','en','hu','["mt.hu"]','token');
CREATE TABLE translations (id INTEGER PRIMARY KEY, segment INTEGER REFERENCES segments, text TEXT, systems TEXT);
INSERT INTO "translations" VALUES(0,0,'Egy','["mt.hu"]');
CREATE INDEX questions_by_screen ON questions (screen);
COMMIT;
