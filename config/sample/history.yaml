# Made-up chats for the demo. `after` is the pause before a step, in units of 40 seconds.
scripts:
  shipping:
    - customer: Hola, ¿hacen envíos a Quilmes?
    - bot: Sí, repartimos en Quilmes de lunes a viernes. El envío sale $ 9.500 y es gratis desde $ 250.000.
  price:
    - customer: cuanto esta la yerba de kilo
    - bot: El fardo de 10 x 1 kg de Monte Adentro sale *$ 38.500*. Desde 10 fardos baja a $ 36.575.
    - customer: joya, mañana te confirmo
    - bot: Dale, cuando quieras te armo la cotización.
  hours:
    - customer: ¿El sábado abren?
    - bot: Sí, los sábados atendemos de 8 a 13.
    - customer: gracias
    - bot: ¡De nada!
      route: thanks
  invoice:
    - customer: ¿Hacen factura A?
    - draft: Sí, hacemos factura A. Necesitamos tu CUIT y tu razón social antes de despachar, y te llega por correo.
  frozen:
    - customer: ¿Trabajan congelados?
    - bot: No tengo congelados en el catálogo. Si me decís qué buscás, lo dejo anotado para cotizarlo.
      gap: ¿Trabajan congelados?
  gluten:
    - customer: tienen productos sin tacc?
    - bot: No tengo ese dato. Si me decís qué productos buscás, dejo la consulta anotada.
      gap: tienen productos sin tacc?
  broken:
    - customer: Me llegaron dos cajas de aceite chorreando. Es la segunda vez este mes.
    - bot: "Lamento lo que pasó. Ya avisé a una persona del equipo, que te va a responder por acá. Tu número de seguimiento es #{ref}."
      escalate:
        reason: angry_customer
        wants: Que le repongan dos cajas de aceite que llegaron rotas.
        tried: Le pedí disculpas. Dice que ya le pasó este mes.
        next_step: Coordinar la reposición y revisar el embalaje.
    - staff: Mil disculpas. Mañana te llevamos las dos cajas sin cargo.
      after: 9
  discount:
    - customer: Buenas, ¿a cuánto tenés el aceite de girasol?
    - bot: La caja de 12 x 900 ml de Campo Dorado sale *$ 27.600*. Desde 10 cajas baja a $ 26.220.
    - customer: Llevo 6. ¿Me hacés el precio de 10? Te compro todas las semanas
    - bot: "Ese precio rige desde 10 cajas y yo no puedo cambiarlo.\n\nYa avisé a una persona del equipo, que te va a responder por acá. Tu número de seguimiento es #{ref}."
      escalate:
        reason: commercial_exception
        wants: 6 cajas de aceite de girasol al precio de 10.
        tried: Le expliqué la escala. Dice que compra todas las semanas.
        next_step: Aprobar o rechazar la excepción.
        documents: [Precios por volumen (precios-por-volumen.md)]
    - customer: Dale, espero
  account:
    - customer: Quiero hablar con alguien por la cuenta corriente
    - bot: "Ya avisé a una persona del equipo, que te va a responder por acá. Tu número de seguimiento es #{ref}."
      escalate:
        reason: client_requested
        wants: Hablar sobre su cuenta corriente.
        tried: Pidió una persona y derivé enseguida.
        next_step: Preguntarle qué necesita de la cuenta.

clients:
  - {name: Almacén La Esquina, script: discount, hours_ago: 0.3}
  - {name: Kiosco Las Vías, script: account, hours_ago: 0.1}
  - {name: Heladería Polo Sur, script: invoice, hours_ago: 0.05}
  - {name: Bar El Andén, script: price, hours_ago: 2}
  - {name: Despensa Sarandí, script: shipping, hours_ago: 5}
  - {name: Rotisería El Fogón, script: broken, hours_ago: 27}
  - {name: Dietética Brotes, script: gluten, hours_ago: 30}
  - {name: Maxikiosco 24, script: hours, hours_ago: 33}
  - {name: Autoservicio Wilde, script: frozen, hours_ago: 52}
  - {name: Panadería La Espiga, script: price, hours_ago: 74}
  - {name: Buffet del Club, script: frozen, hours_ago: 77}
  - {name: Pizzería El Puente, script: shipping, hours_ago: 79}
  - {name: Mercadito Gerli, script: hours, hours_ago: 100}
  - {name: Café de la Plaza, script: price, hours_ago: 148}
  - {name: Granja El Trébol, script: broken, hours_ago: 171}
  - {name: Comedor Los Álamos, script: shipping, hours_ago: 174}
  - {name: Fiambrería Central, script: frozen, hours_ago: 197}
  - {name: Kiosco de la Escuela, script: price, hours_ago: 220}
  - {name: Almacén Dock Sud, script: hours, hours_ago: 245}
  - {name: Parrilla El Rescoldo, script: shipping, hours_ago: 248}
  - {name: Despensa Bernal, script: price, hours_ago: 290}
