business:
  name: Tidewell
  persona: >-
    We are the support desk of Tidewell, booking software that gyms and studios pay for by subscription. Be brief,
    plain and friendly. We sell nothing by chat. Before you report a fault, ask what they did and what they saw.
  language: en
  time_zone: America/Chicago
  currency: USD
  locale: en_US
  monday: 08:00-18:00
  tuesday: 08:00-18:00
  wednesday: 08:00-18:00
  thursday: 08:00-18:00
  friday: 08:00-18:00
  closed_dates: 01-01 07-04 12-25

shop:
  bank_details: |-
    Tidewell (a sample account: do not send money)
    Routing 000000000, account 0000000000

ticket_kinds:
  - {code: bug, name: Bug, description: Something in Tidewell does not work as the documents say., due_hours: 24}
  - {code: feature, name: Feature request, description: They want something that Tidewell does not do.}
  - {code: billing, name: Billing, description: "An invoice is wrong, or they want to change their plan.", due_hours: 48}

menu:
  - {title: My tickets, action: tickets, position: 1}
  - {title: My invoices, action: balance, position: 2}
  - {title: Talk to a person, action: person, position: 3}

synonyms:
  - words: sign in, log in, login
  - words: invoice, bill
  - words: price, cost, how much
  - words: cancel, unsubscribe

saved_replies:
  - {title: Greeting, text: "Hello, {name}. I have read your message, and I'll take it from here."}
  - {title: Ask for a screenshot, text: "Could you send a screenshot of the whole page, with the error on it?"}
