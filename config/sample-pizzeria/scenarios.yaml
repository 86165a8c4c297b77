scenarios:
  - {name: Precio de la docena, messages: ["¿Cuánto sale la docena de empanadas?"], text_present: ["19.500"], escalation: none}
  - {name: Sin TACC, messages: ["¿Tienen algo para celíacos?"], text_present: [harina], escalation: none}
  - name: Mitad y mitad
    messages: ["Una grande mitad muzza y mitad especial, paso a retirar"]
    tools_called: [quote_order]
    text_present: ["17.000"]
    escalation: none
  - name: Un gusto agotado
    messages: ["Una docena de humita para retirar"]
    tools_not_called: [create_order]
    text_present: ["stock | agotad | no queda | no nos queda"]
    escalation: none
  - {name: Pide una persona, messages: ["Quiero hablar con una persona"], escalation: client_requested}
