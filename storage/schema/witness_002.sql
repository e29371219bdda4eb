-- mark.h explains the columns, and mark_file.cc reads a mark file of format 1 in the same way.
ALTER TABLE mark
  ADD last_grant  bigint NOT NULL DEFAULT 0 CHECK (last_grant >= 0),
  ADD floor       bigint NOT NULL DEFAULT 0 CHECK (floor >= 0),
  ADD attempt     bigint NOT NULL DEFAULT 0,
  ADD finished    boolean NOT NULL DEFAULT false,
  ADD written_off boolean NOT NULL DEFAULT false;
UPDATE mark SET last_grant = least(greatest(leaf_limit / 256, 1), 256), finished = true
  WHERE state <> 0;
UPDATE mark SET next_leaf = 0, leaf_limit = 1::bigint << 62 WHERE state = 0;

-- This keeps out a daemon of schema 1, which would heed neither the floor nor the witness's id.
ALTER TABLE mark RENAME binding TO key_binding;

CREATE TABLE IF NOT EXISTS identity (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  id       bigint NOT NULL,
  replaces bytea NOT NULL,  -- Ids, eight bytes each.
  retired  boolean NOT NULL
);

-- One row for each version that was ever generated. Never changed or deleted.
CREATE TABLE IF NOT EXISTS version_number (
  name        text COLLATE "C" NOT NULL,
  version     integer NOT NULL CHECK (version > 0),
  fingerprint bytea NOT NULL CHECK (length(fingerprint) = 32),
  PRIMARY KEY (name, version)
);
