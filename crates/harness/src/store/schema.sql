CREATE TABLE contexts (
    id INTEGER PRIMARY KEY,
    build TEXT NOT NULL,
    content TEXT NOT NULL,
    machine TEXT NOT NULL,
    registers INTEGER NOT NULL,
    program TEXT NOT NULL,
    routine TEXT NOT NULL,
    written TEXT NOT NULL,
    computed INTEGER NOT NULL,
    UNIQUE (build, content, machine, registers)
) STRICT;

CREATE TABLE trials (
    context INTEGER NOT NULL,
    settings TEXT NOT NULL,
    ops INTEGER NOT NULL,
    loads INTEGER NOT NULL,
    stores INTEGER NOT NULL,
    checksum INTEGER NOT NULL,
    PRIMARY KEY (context, settings)
) STRICT, WITHOUT ROWID;

CREATE TABLE answers (
    context INTEGER NOT NULL,
    kind TEXT NOT NULL,
    settings TEXT NOT NULL,
    conditions TEXT NOT NULL,
    answer TEXT NOT NULL,
    checksum INTEGER NOT NULL,
    PRIMARY KEY (context, kind, settings, conditions)
) STRICT, WITHOUT ROWID;
