-- A JSON object for each table of `listed`, with its partitions under their root.
WITH listed AS ({listed}),
members AS (
  SELECT coalesce(pg_partition_root(c.oid)::oid, c.oid) AS root,
         jsonb_agg(jsonb_build_object(
           'oid', c.oid::int8, 'schema', n.nspname, 'name', c.relname, 'isPartitioned', c.relkind = 'p',
           'filter', l.listing -> 'rowfilter', 'published', l.listing -> 'attnames',
           'isReadable', has_any_column_privilege(c.oid, 'SELECT') AND has_schema_privilege(n.oid, 'USAGE'),
           'hidesRows', row_security_active(c.oid)) ORDER BY c.oid) AS members
  FROM listed l
  JOIN pg_namespace n ON n.nspname = l.schemaname
  JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = l.tablename
  GROUP BY 1),
leaves AS (
  SELECT pg_partition_root(c.oid)::oid AS root, sum(greatest(c.reltuples, 0)) AS tuples,
         jsonb_agg(jsonb_build_object(
           -- Attaching a table rewrites the rows of all its columns, and not those of the system's.
           'file', CASE WHEN EXISTS (
                     SELECT FROM pg_attribute own JOIN pg_attribute hidden USING (attrelid)
                     WHERE attrelid = c.oid AND own.attnum > 0 AND NOT own.attisdropped AND hidden.attnum = -1
                       AND own.xmin = hidden.xmin AND own.cmin = hidden.cmin) THEN '' ELSE '+' END || c.relfilenode,
           'name', c.oid::regclass::text, 'identity', c.relreplident) ORDER BY c.oid) AS leaves
  FROM pg_class c
  WHERE c.relispartition AND c.relkind = 'r'
  GROUP BY 1),
filled_in_leaves AS (SELECT pg_partition_root(attrelid)::oid, attname FROM pg_attribute WHERE atthasmissing)
SELECT jsonb_build_object(
  'oid', c.oid::int8, 'schema', n.nspname, 'name', c.relname, 'members', m.members, 'isPartitioned', c.relkind = 'p',
  'leaves', coalesce(l.leaves, jsonb_build_array(jsonb_build_object(
    'file', c.relfilenode::text, 'name', c.oid::regclass::text, 'identity', c.relreplident))),
  'lastOrigin', c.relnatts, 'rows', coalesce(l.tuples, c.reltuples)::int8,
  'identity', concat_ws(' ', c.oid, p.oid, p.xmin::text,
                        (SELECT r.oid FROM pg_publication_rel r WHERE r.prpubid = p.oid AND r.prrelid = c.oid)),
  'hasEveryOperation', coalesce(p.pubinsert AND p.pubupdate AND p.pubdelete AND p.pubtruncate, true),
  'key', (SELECT to_jsonb((i.indkey::int2[])[0:i.indnkeyatts - 1]) FROM pg_index i
          WHERE i.indrelid = c.oid AND i.indimmediate
            AND CASE WHEN c.relreplident = 'i' THEN i.indisreplident ELSE i.indisprimary END),
  'columns', (SELECT jsonb_agg(jsonb_build_object(
                'number', a.attnum, 'name', a.attname, 'type', a.atttypid::int8, 'modifier', a.atttypmod,
                'isNullable', NOT a.attnotnull, 'edit', a.xmin::text,
                'hasDefault', a.atthasdef OR a.attidentity <> '' OR t.typdefault IS NOT NULL
                              OR (c.relkind = 'p' AND (c.oid, a.attname) IN (SELECT * FROM filled_in_leaves)),
                'labels', (SELECT jsonb_agg(e.oid || ' ' || e.enumlabel) FROM pg_enum e
                           WHERE e.enumtypid IN (t.oid, t.typelem, t.typbasetype)),
                'missing', CASE WHEN a.atthasmissing THEN a.attmissingval::text END) ORDER BY a.attnum)
              FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
              WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''))
FROM members m
JOIN pg_class c ON c.oid = m.root
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN leaves l ON l.root = m.root
LEFT JOIN pg_publication p ON p.pubname = {publication}
ORDER BY c.oid
