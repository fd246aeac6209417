# The mailroom of a group of two companies. It sends invoices to accounting, letters with a deadline to the
# legal team, and personnel mail to a closed queue. docs/configuration.md lists every key.
#
# Try it on your own files, with nothing moved:  scanroute classify -c scanroute.yaml FILE
#
# Secrets come from variables:
#   SCANROUTE_MAILBOXES__INVOICES__PASSWORD   SCANROUTE_SMTP__PASSWORD   SCANROUTE_CONSOLE__OIDC__CLIENT_SECRET

inbox: s3://mail-inbox/           # scanners write here, and a file leaves once it is delivered
state: s3://mail-state/           # private; back it up
review: s3://mail-review/         # what waits for a person
rejected: s3://mail-rejected/     # what cannot be read
time_zone: Europe/Berlin          # for {yyyy}, {mm} and `today`

# Messages in this mailbox go into the inbox, and each attachment is a document.
mailboxes:
  invoices:
    url: imaps://invoices@mail.example.org/INBOX
    move_to: Done

# Exports from the accounting system, beside this file. A changed list takes effect without a restart.
lists:
  suppliers: suppliers.csv
  companies: companies.csv

# An issuer is looked up among the suppliers, and a recipient among our companies. An invoice that asks for
# payment into an account that its supplier's row does not have waits for a person.
parties: {issuer: suppliers, recipient: companies}

fields:
  number: {after: [Belegnummer]}                          # one more label for a built-in field
  cost_centre: {after: [Kostenstelle, Cost centre], pattern: '\d{4}'}   # a field of our own

# A wrong invoice costs more than a wrong letter, so more of them go to review.
class_precision: {invoice: 0.98}

smtp: {url: smtps://post@mail.example.org, from: post@example.org}

# The first route that matches takes the document. If a rule depends on a value that was not read for
# certain, the document goes to review, and never falls through to the next rule.
routes:
  - name: personnel
    when: {label: [payslip, resume, medical]}
    to: s3://mail-personnel/{label}/

  - name: urgent
    when: {label: [official_notice, legal_letter], fields: {deadline: {at_most: today+14}}}
    to: [s3://mail-legal/urgent/, mailto:legal@example.org]
    include: [fields]

  - name: legal
    when: {label: [official_notice, legal_letter, contract]}
    to: s3://mail-legal/{label}/{yyyy}/
    include: [searchable_pdf]

  # Before the rules for invoices, so that none is booked twice.
  - name: repeated
    when: {label: [invoice, credit_note], duplicate: true}
    to: s3://mail-finance/repeated/

  - name: foreign
    when: {label: [invoice, credit_note], not: {fields: {currency: EUR}}}
    to: s3://mail-finance/foreign/{yyyy}/
    include: [fields]

  # `code` and `vendor_no` are columns of the lists. The record beside each file has the values to book.
  - name: accounting
    when: {label: [invoice, credit_note]}
    to: s3://mail-erp/{recipient.code}/{issuer.vendor_no}/
    include: [fields, items]

  - name: the rest
    to: s3://mail-sorted/{label}/{yyyy}/{mm}/

console:
  host: 0.0.0.0
  url: https://scans.example.org
  oidc:
    issuer: https://login.example.org/realms/office
    client_id: scanroute
    roles: {admin: it, reviewer: [mailroom, accounting, personnel], uploader: "@example.org"}
  queues:
    Accounting: {label: [invoice, credit_note]}         # open to every reviewer
    Personnel: {route: personnel, groups: personnel}    # closed to all but this group and the admins
