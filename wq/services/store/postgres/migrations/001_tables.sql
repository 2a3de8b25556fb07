-- Users' free text is kept as bytea or json, because text and jsonb cannot hold a NUL.
-- A `position` only keeps an account's lists in the order in which they grew.

CREATE TABLE accounts (
    nick text COLLATE "C" PRIMARY KEY,
    key text COLLATE "C" NOT NULL UNIQUE, -- The nick without case, as the server folds it.
    password_hash text NOT NULL,
    totals jsonb NOT NULL,
    teacher boolean NOT NULL,
    created_by text COLLATE "C", -- No reference, because it is '?' once that teacher is deleted.
    banned boolean NOT NULL
) WITH (fillfactor = 90);
CREATE INDEX ON accounts (created_by) WHERE created_by IS NOT NULL;

CREATE TABLE friendships (
    nick text COLLATE "C" REFERENCES accounts ON DELETE CASCADE,
    other text COLLATE "C" CHECK (other <> nick),
    position bigint GENERATED ALWAYS AS IDENTITY,
    PRIMARY KEY (nick, other),
    CONSTRAINT friendships_are_mutual FOREIGN KEY (other, nick) REFERENCES friendships (nick, other)
        ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED
);

CREATE TABLE blocks (
    nick text COLLATE "C" REFERENCES accounts ON DELETE CASCADE,
    other text COLLATE "C" REFERENCES accounts ON DELETE CASCADE CHECK (other <> nick),
    position bigint GENERATED ALWAYS AS IDENTITY,
    PRIMARY KEY (nick, other)
);
CREATE INDEX ON blocks (other);

CREATE TABLE tokens (
    nick text COLLATE "C" REFERENCES accounts ON DELETE CASCADE,
    digest text COLLATE "C",
    expires double precision NOT NULL,
    position bigint GENERATED ALWAYS AS IDENTITY,
    PRIMARY KEY (nick, digest)
);

CREATE TABLE memberships (
    nick text COLLATE "C" REFERENCES accounts ON DELETE CASCADE,
    classroom text COLLATE "C",
    position bigint GENERATED ALWAYS AS IDENTITY,
    PRIMARY KEY (nick, classroom)
);
CREATE INDEX ON memberships (classroom);

CREATE TABLE results (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, -- The order of recording, whatever the clocks say.
    id text COLLATE "C" NOT NULL UNIQUE,
    game text COLLATE "C" NOT NULL,
    body json NOT NULL
);

-- No cascade: an account cannot go until it has been erased from its results.
CREATE TABLE result_players (
    nick text COLLATE "C" REFERENCES accounts,
    result bigint REFERENCES results,
    PRIMARY KEY (nick, result)
);
CREATE INDEX ON result_players (result);

CREATE TABLE documents (
    kind text COLLATE "C",
    key bytea,
    body json NOT NULL,
    PRIMARY KEY (kind, key)
);

CREATE TABLE translations (
    word bytea PRIMARY KEY,
    body json NOT NULL
);

CREATE TABLE nodes (
    id text COLLATE "C" PRIMARY KEY,
    fenced timestamptz
);
