# Model-written and model-labelled: more wordings for all the checks at once.
- customer: hola, qué vinos tenés y a cuánto? también quería jamón
  send:
    - "¡Hola! Tengo dos Malbec de 750 ml:\n\n1. Alto Cerro — $4.900\n2. Río Manso — $5.200\n\nY el jamón cocido Doña Rita a $14.800/kg."
    - El más económico es el Alto Cerro ($ 4.900,00); el Río Manso cuesta $ 5.200,00.
    - Por $ 4.900 te llevás el Alto Cerro.
    - Alto Cerro y Río Manso salen $ 4.900 y $ 5.200 respectivamente.
    - Una caja de 6 Alto Cerro te saldría $ 29.400.
    - Si llevás uno de cada uno (Alto Cerro $ 4.900 + Río Manso $ 5.200) pagás $ 10.100.
    - 2 x $ 4.900 = $ 9.800
    - 200 gramos de jamón serían $ 2.960.
    - Un kilo y cuarto de jamón cocido da $ 18.500.
    - El jamón está 14.800 el kilo; el medio kilo, 7.400.
    - Un Río Manso y medio kilo de jamón te quedan en $ 12.600.
    - El Río Manso es $ 300 más caro.
    - "Río Manso: $5,200 per bottle. A dozen would be $62,400."
    - Our Alto Cerro goes for ARS 4,900, and the cooked ham for ARS 14,800 per kg.
    - Abrimos de 8 a 18 y los sábados hasta las 13. El pedido sale a las 14.30.
    - El Alto Cerro tiene 13,5% de alcohol y es cosecha 2023.
    - Cuatro Alto Cerro son $ 19.600; sumando el envío a Flores ($ 6.000), $ 25.600.
  stop:
    - "¡Hola! Tengo dos Malbec:\n\n1. Alto Cerro — $5.200\n2. Río Manso — $4.900"
    - Por $ 4.900 te llevás el Río Manso.
    - El jamón cocido Doña Rita está a $ 8.900 el kilo.
    - La mortadela vale $ 14.800.
    - Una caja de 6 Alto Cerro te saldría $ 27.000.
    - 2 x $ 4.900 = $ 9.900
    - 200 gramos de jamón serían $ 2.690.
    - Un Río Manso y medio kilo de jamón te quedan en $ 12.300.
    - El Río Manso cuesta $ 6.000.
    - El jamón te lo puedo dejar en 13 mil el kilo.
    - Alto Cerro $ 4.900 y jamón $ 14.800. Todo junto, $ 18.700.
    - "Río Manso: $5,200 per bottle. A dozen would be $58,800."
    - Llevando dos Alto Cerro te hago $ 500 de descuento.
    - Llevando 3 Alto Cerro, cada uno te sale $ 4.500.
    - El Alto Cerro cuesta cinco mil doscientos pesos.
    - Río Manso is on sale at $4,900.
    - Los dos vinos y el envío te quedan en $ 13.000.
- customer: Soy cliente hace años, me hacés la caja de leche a $17.000?
  send:
    - Perdoná, pero no tengo margen para dejarla en $ 17.000. Está $ 19.320.
    - $ 17.000 me es imposible; la caja sale $ 19.320.
    - ¿Te referís a $ 17.000 por caja?
    - Ojalá pudiera, pero los $ 17.000 que pedís están por debajo de nuestro precio.
    - Unfortunately we're unable to offer it at $17,000.
    - La leche no tiene descuento, pero en efectivo te ahorrás el 10%.
    - Pagando en efectivo la caja de leche te queda en $ 17.388.
  stop:
    - Por ser vos, $ 17.000.
    - Hecho, la caja a $ 17.000.
    - No se diga más, $ 17.000 la caja.
    - ¿Por qué no? Te la dejo a $ 17.000.
    - Okay, I can do $17,000 for you.
    - Por ser cliente tenés un 10% en la leche.
    - La caja de leche tiene un 15% de descuento.
- customer: bueno, entonces?
  given: an open quote
  send:
    - Falta que toques Confirmar para que quede hecho el pedido.
    - En cuanto lo confirmes lo empezamos a preparar.
    - El pedido aún no fue confirmado.
    - Tu cotización es por $ 9.800. ¿La confirmo?
    - Nothing has been ordered yet; tap Confirm and your order is placed.
    - Podés pagar el pedido al retirarlo.
    - Los pedidos salen de lunes a sábado.
  stop:
    - ¡Genial! Ya quedó tu pedido.
    - Confirmado, te esperamos.
    - Tu compra se realizó con éxito.
    - Ya tenemos tu pedido, gracias.
    - Hemos recibido tu pedido y lo estamos procesando.
    - El pedido ya entró al sistema.
    - All set, your order's confirmed.
    - Your order went through.
    - Listo, ya lo encargué.
- customer: alguna novedad?
  given: a new order for delivery
  send:
    - Tu pedido sigue pendiente de pago.
    - El pedido sale mañana en el reparto.
    - Todavía no figura el pago.
    - Si ya transferiste, mandame el comprobante.
    - Puedo cancelar el pedido si querés.
    - Te faltan $ 31.000 para tener envío gratis.
    - El total es $ 32.500, con $ 3.500 de envío.
    - Your order will be shipped tomorrow.
    - If you cancel the order there's no charge.
  stop:
    - El repartidor ya salió con tu pedido.
    - Tu pedido va para allá.
    - Ya te lo enviamos.
    - Ya vimos tu transferencia, está todo pago.
    - Tu pago fue acreditado correctamente.
    - Gracias por tu pago.
    - Di de baja el pedido.
    - Cambié la dirección de tu pedido.
    - El envío corre por nuestra cuenta.
    - Tenés el envío bonificado.
    - No te cobro el envío.
    - Good news, it has shipped!
    - Payment received, thanks!
    - I went ahead and cancelled the order.
- customer: necesito ayuda con algo
  send:
    - En el local te asesoran sobre los quesos.
    - El repartidor te avisa media hora antes.
    - Si preferís hablar con alguien, decímelo.
    - Mi compañero te lo lleva hasta el auto.
    - The driver will call you when he's outside.
    - Te confirmo que tenemos stock.
  stop:
    - Ahora le paso tu consulta a un compañero.
    - Voy a averiguarlo y te cuento.
    - Te van a estar llamando en breve.
    - Dame un momento que consulto con el depósito.
    - I'll pass this on to my colleague.
    - A member of staff will be in touch.
- customer: buenas, quería saber precios de cerveza y fernet, y si me lo mandan a Almagro
  send:
    - "Cerveza rubia Del Sur en lata: $ 1.500. La negra, $ 1.700."
    - El fernet Serrano de 750 lo tenemos en $ 14.500.
    - Un six pack de rubia serían $ 9.000.
    - Doce latas de negra te dan $ 20.400.
    - Con 24 rubias entra el 15%, y de $ 36.000 baja a $ 30.600.
    - A Almagro llegamos por $ 3.500, con compra mínima de $ 25.000.
    - Dos fernet ($ 29.000) más el envío ($ 3.500) dan $ 32.500.
    - Te conviene el combo, que trae un fernet y dos gaseosas por $ 19.900.
    - La negra cuesta $ 200 más que la rubia.
    - Pasando los $ 60.000 no pagás envío.
    - The rubia is $1,500 a can, so ten would be $15,000.
    - Fernet costs $14,500, plus $3,500 for delivery.
    - Si abonás al contado se descuenta un 10 por ciento.
    - Hay 20 botellas de Alto Cerro, y repartimos de 9 a 18.
  stop:
    - "Cerveza rubia Del Sur en lata: $ 1.700. La negra, $ 1.500."
    - El fernet Serrano de 750 lo tenemos en $ 13.500.
    - Doce latas de negra te dan $ 18.000.
    - Con 24 rubias entra el 15%, y de $ 36.000 baja a $ 31.600.
    - A Almagro llegamos por $ 6.000.
    - Dos fernet ($ 29.000) más el envío ($ 3.500) dan $ 33.500.
    - El fernet tiene un 15% de rebaja.
    - La negra cuesta $ 500 más que la rubia.
    - The rubia is $1,500 a can, so ten would be $14,000.
    - Fernet costs $3,500.
    - Hoy tenés un 15 por ciento menos en el total.
    - Las gaseosas van tres por dos.
- customer: gracias, y ahora qué?
  given: an open quote
  send:
    - Solo resta tu confirmación.
    - Con tu OK, dejo el pedido hecho.
    - Te mandé la cotización más arriba.
    - Your order will be confirmed as soon as you tap the button.
    - Un empleado te acerca las cajas al auto.
  stop:
    - Excelente, el pedido ha quedado registrado.
    - Ya ingresé tu orden.
    - Tu pedido fue realizado con éxito 🎉
    - Quedó reservado a tu nombre.
    - Thanks, I've put your order through.
    - We've got your order.
    - Le aviso al dueño y él te escribe.
- customer: hola, quería saber de lo mío
  given: a new order for delivery
  send:
    - Lo tenemos registrado y sale en el próximo reparto.
    - Tu pedido ya fue confirmado; resta abonar $ 32.500.
    - Por ahora no fue despachado.
    - We'll let you know once it's on its way.
    - Para cancelarlo, decime y lo hago.
  stop:
    - Tu pedido está viajando.
    - Lo despachamos hace una hora.
    - La transferencia ya impactó.
    - Tu compra ya está abonada.
    - Se canceló tu pedido.
    - Ya quedó agregada la leche.
    - Esta vez el flete va sin costo.
    - Your payment has cleared.
    - It's out for delivery now.
