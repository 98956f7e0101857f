# Master.csv, as FreeSWITCH's mod_cdr_csv writes it with its default template, `example`.
header: [caller_id_name, caller_id_number, destination_number, context, start_stamp, answer_stamp, end_stamp, duration,
         billsec, hangup_cause, uuid, bleg_uuid, accountcode]
columns:
  raw_id: uuid
  msisdn: caller_id_number
  called_number: destination_number
  session_start_time: start_stamp
  session_end_time: end_stamp
  duration_seconds: billsec
  termination_cause: hangup_cause
defaults:
  service_type: VOICE
  msisdn: anonymous
