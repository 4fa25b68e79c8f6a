-- The columns beside a document are the ones that queries need; the document holds all of it.
CREATE TABLE leases (
    id        TEXT PRIMARY KEY,
    job       BIGINT NOT NULL,
    array_job BIGINT NOT NULL,
    user_name TEXT   NOT NULL,
    created   BIGINT NOT NULL,
    ended     BIGINT,
    document  TEXT   NOT NULL
);
CREATE INDEX leases_by_job ON leases (job, created);
CREATE INDEX leases_by_array ON leases (array_job, created);
CREATE INDEX leases_by_user ON leases (user_name, created);
CREATE INDEX leases_by_age ON leases (created);
CREATE INDEX leases_by_end ON leases (ended);

-- The ledger is the sum of these volumes and of the live leases' shards.
CREATE TABLE volumes (
    id        TEXT PRIMARY KEY,
    data_node TEXT NOT NULL,
    document  TEXT NOT NULL
);
