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
  IF getdatabaseencoding() NOT IN ('UTF8', 'SQL_ASCII') THEN
    RAISE 'its encoding is %', getdatabaseencoding() USING ERRCODE = '22P05';
  END IF;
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

/** Takes one of the $4 rows whose names begin with $1. Each is a lease, as a session's row is. */
export const CLAIM_SLOT = `
  INSERT INTO bridle_sessions AS old (session, holder, held_until)
  SELECT $1 || slot, $2, ${LEASE_END} FROM generate_series(1, $4) slot
  WHERE NOT EXISTS (SELECT FROM bridle_sessions WHERE session = $1 || slot AND held_until >= now())
  ORDER BY random() LIMIT 1
  ON CONFLICT (session) DO UPDATE SET holder = $2, held_until = excluded.held_until
  WHERE old.held_until < now() RETURNING session`;

/** It passes over a row that is locked, so that one session cannot cost the others their leases. */
export const RENEW = `UPDATE bridle_sessions SET held_until = ${LEASE_END} WHERE session IN (
  SELECT session FROM bridle_sessions WHERE session = ANY($1) AND holder = ANY($2)
  FOR UPDATE SKIP LOCKED) RETURNING holder`;

export const SURROUNDINGS = `SELECT getdatabaseencoding() AS encoding,
  current_setting('search_path') AS path, current_user AS role`;
export const ADOPT = "SELECT set_config('search_path', $1, false), set_config('role', $2, false)";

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
      held_until = now() + $8 * interval '1 millisecond',
      unsettled = CASE WHEN last_seq < $4 THEN $5 ELSE unsettled END
    WHERE session = $1 AND holder = $2 AND last_seq + 1 >= $3 RETURNING session
  ), stored AS (
    INSERT INTO bridle_events SELECT session, $3 + place - 1, event, exact
    FROM held, unnest($6::text[], $7::text[]) WITH ORDINALITY AS batch (event, exact, place)
    ON CONFLICT DO NOTHING
  ) SELECT session FROM held`;

/** The last event of the next $2 unsettled sessions after the name $1. */
export const UNSETTLED = `
  SELECT session, held_until >= now() AS held, last_seq, (SELECT coalesce(exact, event)
    FROM bridle_events WHERE session = page.session AND seq = page.last_seq) AS event
  FROM bridle_sessions page WHERE unsettled AND session > $1 ORDER BY session LIMIT $2`;

/** For each session in $1, the events whose numbers lie between those in $2 and $3. */
export const READ_SOME = `
  SELECT wanted.session, event FROM unnest($1::text[], $2::int[], $3::int[])
    WITH ORDINALITY AS wanted (session, first, last, place),
  LATERAL (SELECT seq, coalesce(exact, event) AS event FROM bridle_events
    WHERE session = wanted.session AND seq BETWEEN first AND last ORDER BY seq) events
  ORDER BY place, seq`;
