/**
 * The statements of the PostgreSQL journal. Each is a transaction by itself, so no connection is
 * kept between them. Values are only ever parameters, and the only clock is the database's.
 */

/**
 * Two instances that create a table at once collide even with IF NOT EXISTS, hence the lock.
 * An event is text, because `jsonb` refuses a NUL character and half of a surrogate pair.
 */
export const CREATE = `DO $$ BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('bridle_sessions'));
  IF to_regclass('bridle_sessions') IS NOT NULL THEN RETURN; END IF;
  CREATE TABLE IF NOT EXISTS bridle_sessions (
    session text PRIMARY KEY, holder text, held_until timestamptz NOT NULL,
    last_seq integer NOT NULL DEFAULT 0, unsettled boolean NOT NULL DEFAULT false);
  CREATE INDEX IF NOT EXISTS bridle_unsettled ON bridle_sessions (session) WHERE unsettled;
  CREATE TABLE IF NOT EXISTS bridle_events (
    session text, seq integer, event text NOT NULL, exact text, PRIMARY KEY (session, seq));
END $$`;

const LEASE_END = "now() + $3 * interval '1 millisecond'";

export const CLAIM = `
  INSERT INTO bridle_sessions AS old (session, holder, held_until) VALUES ($1, $2, ${LEASE_END})
  ON CONFLICT (session) DO UPDATE SET holder = $2, held_until = excluded.held_until
  WHERE old.held_until < now() RETURNING last_seq`;

export const RENEW = `UPDATE bridle_sessions SET held_until = ${LEASE_END}
  WHERE session = ANY($1) AND holder = ANY($2)`;

export const RELEASE = `UPDATE bridle_sessions SET holder = NULL, held_until = '-infinity'
  WHERE session = $1 AND holder = $2`;

/** It cannot be a part of CLAIM, which would not see events that were stored while it waited. */
export const READ = `SELECT coalesce(exact, event) AS event FROM bridle_events
  WHERE session = $1 ORDER BY seq`;

/**
 * Stores events $3 to $4, or returns no row. Only the holder gets past the UPDATE, so a number that
 * is taken is its own repeat. The test of `last_seq` keeps a restored database from getting a gap.
 */
export const STORE = `
  WITH held AS (
    UPDATE bridle_sessions SET last_seq = greatest(last_seq, $4),
      unsettled = CASE WHEN last_seq < $4 THEN $5 ELSE unsettled END
    WHERE session = $1 AND holder = $2 AND last_seq + 1 >= $3 RETURNING session
  ), stored AS (
    INSERT INTO bridle_events SELECT session, $3 + place - 1, event, exact
    FROM held, unnest($6::text[], $7::text[]) WITH ORDINALITY AS batch (event, exact, place)
    ON CONFLICT DO NOTHING
  ) SELECT session FROM held`;

/** The events of the next $2 unsettled sessions after the name $1. */
export const UNSETTLED = `
  SELECT session, held_until >= now() AS held, event
  FROM (SELECT * FROM bridle_sessions WHERE unsettled AND session > $1 ORDER BY session LIMIT $2) page,
  LATERAL (SELECT seq, coalesce(exact, event) AS event FROM bridle_events
    WHERE session = page.session ORDER BY seq) events
  ORDER BY session, seq`;
