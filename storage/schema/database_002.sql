-- A backup of schema 1 may be restored under running daemons, which then apply this again. They
-- must not do so halfway through the restore, and a dump adds its constraints last.
IF (SELECT count(*) FROM pg_constraint
    WHERE (conrelid, contype) IN (('key_version'::regclass, 'f'), ('installation'::regclass, 'p'))) < 2 THEN
  RAISE 'it is still being restored';
END IF;

ALTER TABLE installation
  ADD witness_id          bigint NOT NULL DEFAULT 0,
  ADD replaced_witnesses  bytea NOT NULL DEFAULT '',  -- Ids, eight bytes each.
  ADD set_aside_witnesses bytea NOT NULL DEFAULT '',
  ADD swept_at            timestamptz;  -- When the latest sweep with that witness began.

ALTER TABLE key_version
  ADD advance_step   bigint NOT NULL DEFAULT 1 CHECK (advance_step > 0),
  ADD state_tag      bytea,  -- NULL until a daemon has compared a row of schema 1 with its mark.
  -- Only while sweeps cannot bring the row and its mark in step: when they last were, and the
  -- highest leaf seen in the mark since.
  ADD in_step_at     timestamptz,
  ADD witnessed_leaf bigint NOT NULL DEFAULT 0;

-- A daemon of schema 1 would change rows and not their tags. Each statement with which it starts
-- such a change names this column, so from here on it is refused before it has written anything.
ALTER TABLE key_version RENAME failure TO generation_failure;

-- Version numbers that the witness has given out and key_version lacks, so that a reseed keeps them.
-- Restoring a dump of schema 1 leaves this table in place.
CREATE TABLE IF NOT EXISTS lost_number (
  name        text COLLATE "C" NOT NULL,
  version     integer NOT NULL CHECK (version > 0),
  fingerprint bytea NOT NULL CHECK (length(fingerprint) = 32),
  PRIMARY KEY (name, version)
);
