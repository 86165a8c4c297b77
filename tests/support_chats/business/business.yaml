business:
  name: Ledgerfern
  persona: >-
    We are the support desk of Ledgerfern, invoicing software sold by subscription. Be brief, plain and friendly.
    We sell nothing by chat. Ask new customers for their name, company and account email before opening a ticket.
  language: en
  time_zone: America/New_York
  currency: USD
  locale: en_US
  monday: 09:00-18:00
  tuesday: 09:00-18:00
  wednesday: 09:00-18:00
  thursday: 09:00-18:00
  friday: 09:00-18:00
shop:
  bank_details: "ACH to Ledgerfern Inc, account 000000000 (made up)"
menu:
  - {title: My tickets, action: tickets, position: 1}
  - {title: Talk to a person, action: person, position: 2}
ticket_kinds:
  - {code: bug, name: Bug, description: Something in the product fails., due_hours: 24}
  - {code: feature, name: Feature request, description: They want something that the product does not do.}
