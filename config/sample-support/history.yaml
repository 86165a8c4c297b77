# Made-up chats for the demo. `after` is the pause before a step, in units of 40 seconds.
scripts:
  password:
    - customer: I can't sign in, I forgot my password
    - bot: Choose *Forgot password* on the sign in page. The link in the email works for one hour.
    - customer: thanks
    - bot: You're welcome!
      route: thanks
  invoice:
    - charge: {reference: INV-2301, concept: Club plan, total: 89, due_in_days: -4}
    - customer: Is this month's invoice paid?
    - bot: Not yet. INV-2301 has *$89.00* left to pay. Shall I send you the bank details?
  fixed:
    - customer: The attendance export has been a blank page since this morning
    - bot: "Sorry about that. I have reported it as #{ref}, and you will hear from us here."
      ticket: {subject: The attendance export is a blank page, kind: bug, priority: high}
    - system: "We have closed your request #{ref} (The attendance export is a blank page).\nIt is fixed. Please try the export again."
      closes_with: It is fixed. Please try the export again.
      after: 300
  sync:
    - customer: I reconnected the calendar and Tuesday's spin class is still missing
    - bot: "Thanks, that is what we need. I have reported it as #{ref}."
      ticket: {subject: A class is missing from the calendar after reconnecting, kind: bug, priority: urgent}
  feature:
    - customer: Could members pay for a single class with a gift card?
    - bot: "I have nothing on gift cards, so I have passed it on as a request, #{ref}."
      ticket: {subject: Pay for a class with a gift card, kind: feature, priority: low}
      gap: Could members pay for a single class with a gift card?
  twice:
    - customer: We were billed twice this month. I need to talk to someone.
    - bot: "I have called a member of our team, who will answer here. Your reference is #{ref}."
      escalate:
        reason: client_requested
        wants: To have a second charge for this month looked into.
        tried: They asked for a person, so I called one at once.
        next_step: Check this month's payments.

clients:
  - {name: Northside Climbing, script: twice, hours_ago: 0.2}
  - {name: Riverbend Yoga, script: invoice, hours_ago: 3}
  - {name: Iron Gate Gym, script: sync, hours_ago: 27}
  - {name: Lakeview Pilates, script: fixed, hours_ago: 52}
  - {name: Corner Boxing Club, script: password, hours_ago: 75}
  - {name: Maple Street Dance, script: feature, hours_ago: 122}
  - {name: Harbor Rowing, script: fixed, hours_ago: 170}
  - {name: Summit Cycling Studio, script: password, hours_ago: 220}
