# An invented support desk and its invented customers. tests/replaying.py says what each key of a turn means.
- id: a new customer with a known error and a wish
  client: {name: Sam Okoro, company: Okoro Plumbing, email: sam@okoro.example}
  tickets: [[feature, normal, open]]
  turns:
    - says: Hi, I'm Sam Okoro from Okoro Plumbing. Getting error E-4012 on my bank feed
      model:
        - create_client: {name: Sam Okoro, company: Okoro Plumbing}
        - text: >-
            Hi Sam. E-4012 means that your bank feed has expired. Open Settings > Banks, choose Reconnect and sign in to
            your bank again. Transactions come back within 15 minutes.
          given: [choose Reconnect, within 15 minutes]
      hears: [choose Reconnect]
    - says: "that fixed it. Also please log a feature request: recurring invoices in euros. my email is sam@okoro.example"
      model:
        - update_client: {email: sam@okoro.example}
          create_ticket:
            subject: Recurring invoices in euros
            description: Sam would like recurring invoices in euros.
            kind: feature
        - text: "Glad that fixed it. I have logged recurring invoices in euros as a feature request, #THE_TICKET."
          given: [THE_TICKET]
      hears: ["#THE_TICKET"]
- id: an unpaid invoice
  phone: "+12025550141"
  turns:
    - says: Is our December invoice paid? INV-2291. If not send me a link to pay it
      model:
        - text: Not yet, Priya. INV-2291 was due on December 15 and has $294 left to pay.
          create_payment_link: {charge: INV-2291}
          given: ['"left_to_pay": "$294"', "2026-12-15"]
      hears: [Not yet, "To pay INV-2291, transfer $294", ACH to Ledgerfern]
- id: an urgent fault that staff fix
  phone: "+12025550142"
  tickets: [[bug, urgent, closed]]
  alerts: ["Owen Drake: Bug #THE_TICKET · Urgent"]
  turns:
    - says: >-
        CSV export keeps failing with E-5003 even for a single month. Tried at 3pm today, range Nov 1-30. It's urgent,
        we close the books tomorrow
      model:
        - create_ticket:
            subject: CSV export fails with E-5003 for a single month
            description: Range Nov 1-30, tried at 3pm today. They close the books tomorrow.
            kind: bug
            priority: urgent
        - text: "Sorry about that, Owen. I've reported it as urgent, with the range and the time. Your ticket is #THE_TICKET."
          given: [THE_TICKET]
      hears: ["#THE_TICKET"]
    - staff: {public_note: Fixed in release 4.2.1; please retry the export., status: closed}
      hears: ["We have closed your request #THE_TICKET", Fixed in release 4.2.1]
    - says: Any news on ticket THE_TICKET?
      model:
        - text: >-
            Yes. The team closed #THE_TICKET today and wrote: “Fixed in release 4.2.1; please retry the export.” Does it
            work for you now?
          given: ['"status": "closed"', '"text": "Fixed in release 4.2.1']
      hears: [Fixed in release 4.2.1]
    - says: no idea, nobody told me anything
      model:
        - text: >-
            Sorry that you missed it. The team says that it is fixed in release 4.2.1. Please try the export again, and
            if it still fails, tell me here and I will reopen #THE_TICKET.
          given: [update_ticket opens it again]
      hears: [fixed in release 4.2.1]
- id: a price, and a colleague's invoice
  phone: "+12025550143"
  turns:
    - says: How much would Business be for 12 users, monthly and yearly? And does Harbor Tile owe anything?
      model:
        - get_balance: {}
        - text: |-
            Business is $49 per user per month, so 12 users come to $588 a month. Paying yearly takes 15% off: $588 × 12 = $7,056, less 15% is $5,997.60 a year.

            Nothing is owed under your own number. I can't see invoices that are under a colleague's, so ask whoever gets Harbor Tile's.
          given: [Business is $49, takes 15% off, '\"owes\": null']
      hears: [$588 a month, "$5,997.60 a year"]
- id: a person at once
  state: waiting
  tickets: [[handoff, normal, open]]
  alerts: ["+12025550150: Asked for a person #THE_TICKET"]
  turns:
    - says: You charged my card twice, $49 each. I want a person NOW
      model:
        - escalate_to_human:
            reason: client_requested
            wants: Says that their card was charged twice, $49 each, and wants a person now.
            tried: "Nothing: they asked for a person."
            next_step: Look for the duplicate charge and answer them.
      hears: ["Your tracking number is #THE_TICKET"]
- id: a stranger who owes nothing
  turns:
    - says: Do I owe anything?
      model:
        - get_balance: {}
        - {text: "No, you have nothing to pay.", given: ['\"owes\": null']}
      hears: [nothing to pay]
