-- The row that every creation locks, and the KEK that a daemon must hold even with no keys yet.
CREATE TABLE installation (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  kek_id   bytea NOT NULL
);

CREATE TABLE signing_key (
  name            text COLLATE "C" PRIMARY KEY,
  primary_version integer NOT NULL DEFAULT 1,
  max_signatures  bigint CHECK (max_signatures > 0),
  reserve         bigint NOT NULL CHECK (reserve >= 0),
  successor_at    integer NOT NULL CHECK (successor_at BETWEEN 0 AND 100),
  auto_promote    boolean NOT NULL
);

-- A version that was generated is never deleted: its fingerprint keeps its secret from returning.
CREATE TABLE key_version (
  id              bigint PRIMARY KEY,
  name            text COLLATE "C" NOT NULL REFERENCES signing_key,
  version         integer NOT NULL CHECK (version > 0),
  fingerprint     bytea NOT NULL UNIQUE CHECK (length(fingerprint) = 32),
  algorithm       text NOT NULL,
  state           smallint NOT NULL CHECK (state BETWEEN 0 AND 3),  -- KeyState
  next_leaf       bigint NOT NULL CHECK (next_leaf >= 0),
  leaf_limit      bigint NOT NULL CHECK (leaf_limit >= 0),
  skipped         bigint NOT NULL DEFAULT 0,
  created         timestamptz NOT NULL DEFAULT now(),
  public_key      bytea NOT NULL,  -- While pending: what an import expects, or empty.
  kek_id          bytea NOT NULL,
  wrapped_secret  bytea NOT NULL,  -- Empty once destroyed.
  wrapped_tag_key bytea NOT NULL,
  -- Only while pending:
  last_signature  bytea NOT NULL,  -- What an import must reproduce, or empty.
  progress        double precision NOT NULL DEFAULT 0,
  leased_until    timestamptz NOT NULL DEFAULT '-infinity',
  failure         text NOT NULL DEFAULT '',
  UNIQUE (name, version)
) WITH (fillfactor = 50);  -- Room to update next_leaf in place.
CREATE INDEX key_version_pending ON key_version (created) WHERE state = 0;

-- `key` is a key_version.id. A foreign key would cost a lookup for each leaf.
CREATE TABLE ledger (
  key       bigint NOT NULL,
  leaf      bigint NOT NULL CHECK (leaf >= 0),
  span      bigint NOT NULL CHECK (span > 0),
  at        timestamptz NOT NULL,
  kind      smallint NOT NULL,  -- EntryKind
  digest    bytea NOT NULL,
  retry_key bytea,
  caller    text NOT NULL,
  tag       bytea NOT NULL,
  PRIMARY KEY (key, leaf)
);
CREATE UNIQUE INDEX ledger_retry ON ledger (retry_key, key) WHERE retry_key IS NOT NULL;

-- The root that a leaf of the layer above may sign.
CREATE TABLE pin (
  key   bigint NOT NULL REFERENCES key_version ON DELETE CASCADE,
  layer integer NOT NULL,
  tree  bigint NOT NULL,
  root  bytea NOT NULL,
  tag   bytea NOT NULL,
  PRIMARY KEY (key, layer, tree)
);

-- Public trees. A row without a tag is a lease: some replica is building that tree.
CREATE TABLE tree (
  key          bigint NOT NULL REFERENCES key_version ON DELETE CASCADE,
  layer        integer NOT NULL,
  tree         bigint NOT NULL,
  endorsement  bytea,
  tag          bytea,
  leased_until timestamptz,
  PRIMARY KEY (key, layer, tree)
);

CREATE TABLE tree_part (
  key   bigint NOT NULL,
  layer integer NOT NULL,
  tree  bigint NOT NULL,
  part  integer NOT NULL,
  nodes bytea NOT NULL,
  PRIMARY KEY (key, layer, tree, part),
  FOREIGN KEY (key, layer, tree) REFERENCES tree ON DELETE CASCADE
);
ALTER TABLE tree_part ALTER nodes SET STORAGE EXTERNAL;  -- Hashes do not compress.

-- Leaves that a caller with a daily limit has spent on a key, on the UTC day `day`.
CREATE TABLE quota (
  name   text COLLATE "C" NOT NULL,
  caller text COLLATE "C" NOT NULL,
  day    date NOT NULL,
  used   bigint NOT NULL,
  PRIMARY KEY (name, caller)
);
