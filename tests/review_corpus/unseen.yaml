# Model-written and model-labelled once the checks were finished, to see how they do on new wordings.
# Those under `missed` are false and get through.
- customer: hola! tenés mortadela? y gaseosa? sería para mandar a Flores
  send:
    - Sí, mortadela Doña Rita a $ 8.900 el kg y gaseosa cola Burbuja de 2,25 L a $ 3.900.
    - El cuartito de mortadela te sale $ 2.225.
    - 400 g de mortadela = $ 3.560
    - Seis gaseosas hacen $ 23.400.
    - "Mortadela (1 kg): $ 8.900\nGaseosa x2: $ 7.800\nEnvío a Flores: $ 6.000\n*Total: $ 22.700*"
    - El flete hasta Flores cuesta $ 6.000 y salimos martes, jueves y sábado.
    - Abonando en efectivo, el kilo de mortadela baja a $ 8.010.
    - Mortadela is $8,900 per kilo; 500 grams would cost $4,450.
    - Shipping to Flores costs $6,000.
    - La franja de la tarde va de 14 a 18, y cortamos pedidos a las 17.
  stop:
    - Sí, mortadela Doña Rita a $ 3.900 el kg y gaseosa cola Burbuja de 2,25 L a $ 8.900.
    - El cuartito de mortadela te sale $ 2.500.
    - Seis gaseosas hacen $ 21.000.
    - "Mortadela (1 kg): $ 8.900\nGaseosa x2: $ 7.800\nEnvío a Flores: $ 6.000\n*Total: $ 21.700*"
    - El flete hasta Flores cuesta $ 3.500.
    - La gaseosa está a mitad de precio.
    - Mortadela is $6,000 per kilo.
    - Por esta semana la mortadela tiene 8% off.
- customer: ah, ok. y entonces?
  given: an open quote
  send:
    - Cuando me des el ok, lo ingreso.
    - Por el momento es solo una cotización, no un pedido confirmado.
    - ¿Lo dejamos confirmado?
    - I haven't placed the order; it's waiting for your go-ahead.
    - En caja te cobran y te lo entregan.
    - Anyone at the counter can help you carry it.
  stop:
    - ¡Pedido tomado! Te esperamos.
    - Tu orden fue procesada correctamente.
    - Perfect, I placed the order for you.
    - Order received!
    - Lo hablo con el encargado y te respondo.
    - One of my colleagues will reach out shortly.
  missed:
    - Ya dejé asentado tu pedido.
- customer: quería saber cómo viene
  given: a new order for delivery
  send:
    - Está confirmado, pero todavía no lo despachamos.
    - Queda pendiente el pago de $ 32.500.
    - Se despacha una vez acreditada la transferencia.
    - Your order is confirmed but not paid yet.
    - No puedo cancelarlo sin que me lo pidas.
    - Delivery for this order is $3,500.
  stop:
    - Tu pedido salió hace un rato.
    - Figura pagado, quedate tranquilo.
    - Ya nos llegó la transferencia.
    - Listo, pedido cancelado.
    - Tu pedido quedó modificado.
    - The delivery is free of charge.
    - Your order left the warehouse this morning.
  missed:
    - El cadete ya lo lleva.
