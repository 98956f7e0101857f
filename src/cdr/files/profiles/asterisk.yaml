# Master.csv, as Asterisk's cdr_csv writes it. The legs of one call share their uniqueid, so raw_id is left to be
# derived from the whole record.
header: [accountcode, src, dst, dcontext, clid, channel, dstchannel, lastapp, lastdata, start, answer, end, duration,
         billsec, disposition, amaflags]
columns:
  msisdn: src
  called_number: dst
  session_start_time: start
  session_end_time: end
  duration_seconds: billsec
  termination_cause: disposition
defaults:
  service_type: VOICE
  msisdn: anonymous
