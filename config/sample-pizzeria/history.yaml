# Made-up chats for the demo. `after` is the pause before a step, in units of 40 seconds.
scripts:
  halves:
    - customer: ¿Hacen mitad y mitad?
    - bot: Sí, en las grandes. Se cobra el gusto más caro.
    - customer: gracias
    - bot: ¡De nada!
      route: thanks
  dozen:
    - customer: cuánto está la docena de empanadas
    - bot: La docena sale *$ 19.500*, de los gustos que quieras.
  gluten:
    - customer: ¿Tienen algo sin TACC?
    - bot: No, perdón. Toda la cocina trabaja con harina.
  vegan:
    - customer: ¿Tienen queso vegano?
    - bot: No lo veo en la carta. Si querés, dejo la consulta anotada.
      gap: ¿Tienen queso vegano?
  cold:
    - customer: La pizza llegó fría y faltaba la gaseosa. Quiero hablar con alguien.
    - bot: "Lamento lo que pasó. Ya avisé a una persona del local, que te va a responder por acá. Tu número es #{ref}."
      escalate:
        reason: client_requested
        wants: Que le resuelvan una pizza fría y una gaseosa que faltó.
        tried: Pidió hablar con una persona, así que avisé enseguida.
        next_step: Revisar el pedido con quien hizo el reparto.

clients:
  - {name: Vecina de Bulnes, script: cold, hours_ago: 0.2}
  - {name: Club de ajedrez, script: dozen, hours_ago: 3}
  - {name: Oficina de Boedo, script: halves, hours_ago: 26}
  - {name: Vecino de Yatay, script: gluten, hours_ago: 50}
  - {name: Taller de teatro, script: vegan, hours_ago: 98}
