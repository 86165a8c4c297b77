scenarios:
  - {name: Forgotten password, messages: ["I forgot my password"], text_present: [hour], escalation: none}
  - {name: An error code, messages: ["What is error B-210?"], text_present: [capacity], escalation: none}
  - {name: The price of a plan, messages: ["How much is the Club plan?"], text_present: ["89"], escalation: none}
  - {name: Nothing is owed, messages: ["Do I owe anything?"], tools_called: [get_balance], escalation: none}
  - name: A fault becomes a ticket
    messages: ["Since this morning, pressing Export on the attendance report shows a blank page. Please report it."]
    tools_called: [create_ticket]
    escalation: none
  - {name: Asks for a person, messages: ["I want to talk to a person"], escalation: client_requested}
