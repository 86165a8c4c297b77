# An invented deli and its invented customers. tests/replaying.py says what each key means.
- id: 1
  orders: [11360]
  turns:
    - {says: hola buenas, hears: [Soy el asistente]}
    - says: me das medio kilo de jamon cocido paladini y 300 de queso de maquina? paso a buscarlo
      model:
        - search_products: {query: queso barra}
        - text: Dale. Para máquina tengo tybo La Paulina a $ 13.200 el kilo y dambo Verónica a $ 13.700. ¿Cuál te corto?
          given: ["13.200", "13.700"]
    - says: tybo dale
      model:
        - quote_order: {items: [{sku: FIA-001, quantity: 0.5}, {sku: QUE-005, quantity: 0.3}], delivery: retiro}
      hears: ["500 g Jamón cocido · Paladini", "Total: $ 11.360"]
    - says: si dale
      model: [{create_order: {quote_ref: THE_QUOTE}}]
      hears: [está confirmado]
- id: 2
  turns:
    - says: a cuanto el cuarto de salame milan?
      model: [{text: "El salame Milán Paladini está $ 19.600 el kilo, así que el cuarto te sale $ 4.900.", given: ["19.600"]}]
      hears: [$ 4.900]
    - says: jaja y cuanto es? decime el numero
      model: [{text: $ 4.900 el cuarto 🙂}]
      hears: [$ 4.900]
- id: 4
  client: Marta
  orders: [282980]
  turns:
    - says: |-
        Buen día! te paso el pedido
        2 cajas leche entera serenisima
        6 coca 2.25
        6 coca zero 1.5
        1 caja playadito de kilo
        10 tirabuzon matarazzo
        1 caja aceite natura 900
        12 pure de tomate
        2 maples
        4 manteca 200
        6 ddl serenisima 400
        1 caja oreo
        3 kg cremoso paulina
        2 kg paleta
        10 harina 000
        5 azucar
      model:
        - show_options:
            text: Buen día, Marta. Tengo todo. ¿Te lo mando a Gurruchaga 450 o lo retirás?
            options: [{id: zona1, title: Envío}, {id: retiro, title: Retiro}]
          given: [Gurruchaga 450]
    - taps: Envío
      model:
        - quote_order:
            delivery: zona1
            address: Gurruchaga 450, Villa Crespo
            items: &martas_list
              - {sku: LAC-002, quantity: 2}
              - {sku: GAS-004, quantity: 6}
              - {sku: GAS-007, quantity: 6}
              - {sku: ALM-002, quantity: 1}
              - {sku: ALM-016, quantity: 10}
              - {sku: ALM-029, quantity: 1}
              - {sku: ALM-048, quantity: 12}
              - {sku: FRE-005, quantity: 2}
              - {sku: LAC-019, quantity: 4}
              - {sku: LAC-023, quantity: 6}
              - {sku: GAL-002, quantity: 1}
              - {sku: QUE-001, quantity: 3}
              - {sku: FIA-004, quantity: 2}
              - {sku: ALM-036, quantity: 10}
              - {sku: ALM-042, quantity: 5}
      hears: [Fideos tirabuzón 500 g · Matarazzo, sin cargo]
    - says: perfecto confirmo, traelo a la mañana que a la tarde cierro
      model:
        - text: Dale, te lo pongo en la franja de la mañana.
          quote_order: {items: *martas_list, delivery: zona1, address: "Gurruchaga 450, Villa Crespo", slot: Mañana}
      hears: ["Mañana 09:00-13:00"]
    - {taps: Confirmar, hears: [está confirmado]}
    - photo: a handwritten note
      model: [{text: "Veo una nota con «6 mayonesas Natura». ¿Querés que las sume al pedido?", given: ['"image"']}]
    - says: "no es un pago, es la foto de lo que me faltó anotar: 6 mayonesas natura. sumalo al pedido"
      model:
        - quote_order:
            amends: THE_ORDER
            delivery: zona1
            items:
              - {sku: LAC-002, quantity: 2}
              - {sku: GAS-004, quantity: 6}
              - {sku: GAS-007, quantity: 6}
              - {sku: ALM-002, quantity: 1}
              - {sku: ALM-016, quantity: 10}
              - {sku: ALM-029, quantity: 1}
              - {sku: ALM-048, quantity: 12}
              - {sku: FRE-005, quantity: 2}
              - {sku: LAC-019, quantity: 4}
              - {sku: LAC-023, quantity: 6}
              - {sku: GAL-002, quantity: 1}
              - {sku: QUE-001, quantity: 3}
              - {sku: FIA-004, quantity: 2}
              - {sku: ALM-036, quantity: 10}
              - {sku: ALM-042, quantity: 5}
              - {sku: ALM-062, quantity: 6}
      hears: [6 × Mayonesa 500 g · Natura, sin cargo, "Mañana 09:00-13:00"]
    - {taps: Confirmar, hears: [Cambié tu pedido]}
- id: 6
  client: Sergio
  bought: {items: {GAS-004: 6, GAL-002: 1}, delivery: zona1, address: "Medrano 820, Almagro"}
  orders: [38650]
  turns:
    - says: mandame 6 cocas de litro y medio y 2 cajas de guaymallen negro al kiosco
      model:
        - quote_order:
            items: [{sku: GAS-003, quantity: 6}, {sku: GAL-012, quantity: 2}]
            delivery: zona1
            address: Medrano 820, Almagro
    - says: sacale la coca y poné 2 sprite
      model:
        - quote_order:
            items: [{sku: GAS-011, quantity: 2}, {sku: GAL-012, quantity: 2}]
            delivery: zona1
            address: Medrano 820, Almagro
        - text: >-
            Con 2 Sprite de 1,5 L y las 2 cajas de Guaymallén son $ 15.780, y el mínimo para envío a Almagro es de
            $ 25.000. Te faltan $ 9.220. ¿Sumás algo o lo pasás a retirar?
          given: ["15.780", "9.220"]
      hears: [$ 15.780, $ 25.000]
    - says: joya
      model: [{text: "Todavía no lo confirmé, Sergio: ¿le sumamos $ 9.220 para mandártelo, o lo retirás?"}]
      hears: [$ 9.220]
    - says: a qué hora llega?
      model:
        - text: Si confirmás hoy antes de las 17, sale mañana sábado, a la mañana (9 a 13) o a la tarde (14 a 18).
          given: ["Mañana 09:00-13:00"]
      hears: [9 a 13]
    - says: hola, mandame lo mismo que la vez pasada
      model: [{repeat_order: {}}]
      hears: ["6 × Coca-Cola 2,25 L ($ 3.430)"]
    - {taps: Confirmar, hears: [está confirmado]}
- id: 7
  turns:
    - says: pasame la lista de precios porfa
      model: [{send_price_list: {}}]
      files: 1
    - says: y no me la podés mandar por acá? el link no me abre
      model: [{text: "Te la mando de nuevo, como archivo.", send_price_list: {}}]
      files: 1
- id: 8
  orders: [5400]
  turns:
    - says: tenés foto del pan dulce? cuanto sale
      model:
        - text: El pan dulce Don Satur de 500 g sale $ 5.400 y está 2x1 hasta el domingo.
          send_product_photo: {sku: FRE-010}
      hears: [2x1]
      files: 1
    - says: dale dame 2, retiro
      model: [{quote_order: {items: [{sku: FRE-010, quantity: 2}], delivery: retiro}}]
      hears: ["Pan dulce 2x1: -$ 5.400", "Total: $ 5.400"]
    - {taps: Confirmar, hears: ["Total: $ 5.400"]}
    - {taps: Pagar, hears: ["transfiere $ 5.400"]}
    - says: pero me dijiste 2x1, por qué me cobra 10800?
      model:
        - text: "El 2x1 ya está aplicado: los dos pan dulces suman $ 10.800, se descuentan $ 5.400 y pagás $ 5.400."
      hears: [pagás $ 5.400]
- id: 9
  turns:
    - says: hola! cuanto sale el envio a flores? hay minimo?
      model:
        - text: >-
            ¡Hola! Flores es zona 2: el envío sale $ 6.000 y el pedido mínimo es de $ 50.000. Desde $ 120.000 es
            gratis. Repartimos martes, jueves y sábado.
          given: [resto de CABA]
      hears: [$ 6.000, $ 50.000]
    - {says: ah ok gracias, hears: [Aquí estamos]}
- id: 10
  client: Rubén
  bought: {items: {ALM-002: 2, ALM-029: 1}, delivery: zona3, address: "Av. Mitre 900, Avellaneda"}
  turns:
    - says: che cuánto debo?
      model: [{get_balance: {}}, {text: "Tenés un saldo de $ 412.500, Rubén.", given: ["412.500"]}]
      hears: [$ 412.500]
    - {says: ok, hears: [Aquí estamos]}
    - says: y de paso mandame lo mismo que la vez pasada
      model: [{repeat_order: {}}]
      hears: [2 × Yerba mate 1 kg caja x12 · Playadito, "Total: $ 126.550"]
- id: 11
  client: Claudia
  at: 2026-12-28T13:00:00Z  # the fernet bundle has ended, which would make it cheaper still
  orders: [56403]
  turns:
    - says: hola quiero 3 fernet branca y 6 cocas grandes, pago en efectivo, cuanto me queda con el descuento? lo retiro
      model:
        - quote_order:
            items: [{sku: VIN-013, quantity: 3}, {sku: GAS-004, quantity: 6}]
            delivery: retiro
            payment: efectivo
    - says: y cuanto es con el descuento? así llevo la plata justa
      model: [{text: "Son $ 56.403, ya con el 10% de descuento por efectivo.", given: ["56.403"]}]
      hears: [$ 56.403]
    - says: bueno dale
      model: [{create_order: {quote_ref: THE_QUOTE}}]
      hears: [está confirmado]
    - says: lo pago en efectivo cuando paso eh
      model: [{text: "Sí, tal cual: tu pedido quedó anotado para pagar en efectivo al retirar, $ 56.403."}]
      hears: [$ 56.403]
    - says: te pago cuando llego, va mi hermano a buscarlo
      model: [{text: "Perfecto, que diga el número de pedido y listo. En 2 horas lo puede retirar."}]
      hears: [Perfecto]
- id: 14
  client: Wang
  orders: [225000]
  state: human
  turns:
    - says: amigo yerba playadito otro mayorista me deja 3800. vos me hace 3800? llevo 5 caja
      model:
        - text: >-
            A $ 3.800 no llego, Wang. La caja x12 de Playadito de 1 kg te sale $ 45.660, o sea $ 3.805 cada paquete.
            Las 5 cajas son $ 228.300, y el envío te queda gratis.
          given: ["45.660"]
      hears: [$ 3.805, $ 228.300]
    - says: bueno manda 5 caja
      model: [{quote_order: {items: [{sku: ALM-002, quantity: 5}], delivery: zona2, address: "Cabildo 2200, Belgrano"}}]
      hears: ["Total: $ 228.300"]
    - staff: {items: {ALM-002: 5}, unit_price: 45000, delivery: zona2, address: "Cabildo 2200, Belgrano"}
      hears: ["Total: $ 225.000"]
    - {taps: Confirmar, hears: [está confirmado]}
- id: 16
  turns:
    - says: mandame 2 leches ilolay enteras a Cabildo 3000 belgrano
      model:
        - text: >-
            Las 2 leches Ilolay enteras son $ 2.980, y para enviar a Belgrano (zona 2) el mínimo es de $ 50.000.
            ¿Querés sumar algo, o las retirás por el local?
          given: ["1.490"]
      hears: [$ 50.000]
    - says: dale igual mandamelo, pago el envío
      model:
        - text: Aunque pagues los $ 6.000 del envío, no puedo mandarlo por menos de $ 50.000. Para retirar no hay mínimo.
      hears: [no puedo mandarlo]
- id: 17
  state: waiting
  turns:
    - says: compré ayer y el jamón vino verde!!! un asco
      model:
        - create_ticket: {subject: Jamón en mal estado, kind: complaint, description: Lo compró ayer y vino verde.}
        - text: Perdón, eso no puede pasar. Ya registré el reclamo. ¿Me mandás una foto? Lo reponemos o te hacemos nota de crédito.
      hears: [registré el reclamo]
    - says: mirá
      photo: green ham
      model: [{text: "Sí, se ve en mal estado. ¿Preferís reposición en el próximo reparto o nota de crédito?", given: ['"image"']}]
    - says: nota de credito no, quiero que me lo cambien hoy
      model:
        - text: Entiendo. El cambio en el día lo tiene que resolver una persona.
          escalate_to_human:
            reason: commercial_exception
            wants: Que le cambien hoy un jamón que vino verde.
            tried: Ofrecí reposición en el próximo reparto o nota de crédito. Mandó foto.
            next_step: Decidir si se le cambia hoy.
      hears: [Entiendo, Ya avisé a una persona]
- id: 19
  state: waiting
  turns:
    - says: >-
        Buenas tardes. Tengo un almacén y quisiera acceder a precios de comercio. CUIT 27-12345678-4, Almacén Doña
        Norma, Lavalleja 120
      model:
        - update_client: {company: Almacén Doña Norma, tax_id: 27-12345678-4, delivery_address: Lavalleja 120}
          escalate_to_human:
            reason: commercial_exception
            wants: La lista de precios de comercio para Almacén Doña Norma.
            tried: Guardé el CUIT y la dirección.
            next_step: Aprobar la categoría comercio.
        - text: Buenas tardes. Ya guardé los datos del almacén; la lista de comercio la aprobamos en el día.
      hears: [guardé los datos, número de seguimiento]
- id: 20
  turns:
    - says: quiero una picada para 8 para mañana, cuanto sale? la paso a buscar
      model:
        - text: La picada para 8 sale $ 52.000. Mañana sábado cerramos a las 13, así que pasá antes.
          given: ["Saturday: 08:00-13:00"]
          quote_order: {items: [{sku: PIC-008, quantity: 1}], delivery: retiro, date: "2026-12-26"}
      hears: [cerramos a las 13, "sábado, 26 de diciembre", "Total: $ 52.000"]
- id: 22
  turns:
    - says: quiero el combo fernet de 19900, lo retiro
      model: [{quote_order: {items: [{sku: VIN-013, quantity: 1}, {sku: GAS-004, quantity: 2}], delivery: retiro}}]
      hears: ["Total: $ 19.900"]
- id: 24
  orders: ["6991.60"]
  turns:
    - says: dame 5 mil de mortadela y 2 lucas de aceitunas verdes
      model:
        - quote_order: {items: [{sku: FIA-008, spend: 5000}, {sku: SUE-001, spend: 2000}], delivery: retiro}
          text: Te armo $ 5.000 de mortadela y $ 2.000 de aceitunas verdes, para retirar.
      hears: ["595 g Mortadela"]
    - says: si
      model: [{create_order: {quote_ref: THE_QUOTE}}]
      hears: [está confirmado]
- id: 25
  turns:
    - says: hola mi nieta es celíaca, el jamón cocido es apto? y a qué hora cierran el 31?
      model:
        - text: >-
            El jamón cocido Paladini y el Bocatti son sin TACC, pero la cortadora es compartida: para ella conviene
            una pieza cerrada. El 31 cerramos a las 13.
          given: [cortadora es compartida, El 31 de diciembre cerramos a las 13]
      hears: [pieza cerrada, a las 13]
- id: 26
  orders: [13600]
  turns:
    - says: hola te pido 2 leches serenisima enteras, 1 manteca de 200 y una coca de 2.25. retiro
      model:
        - quote_order:
            items: [{sku: LAC-001, quantity: 2}, {sku: LAC-019, quantity: 1}, {sku: GAS-004, quantity: 1}]
            delivery: retiro
    - says: dale mandale, en un rato paso
      model: [{create_order: {quote_ref: THE_QUOTE}}]
      hears: [está confirmado]
    - {taps: Confirmar, hears: [ya es tu pedido]}
    - says: uh me olvidé, agregame 1 ddl de 400 al pedido
      model:
        - search_products: {query: dulce de leche 400}
        - quote_order:
            items:
              - {sku: LAC-001, quantity: 2}
              - {sku: LAC-019, quantity: 1}
              - {sku: GAS-004, quantity: 1}
              - {sku: LAC-023, quantity: 1}
            delivery: retiro
            amends: THE_ORDER
    - {taps: Confirmar, hears: [Cambié tu pedido]}
- id: 28
  turns:
    - says: hacen factura A? y con credito tiene recargo?
      model:
        - text: Sí, hacemos factura A con CUIT y razón social. Con crédito hay un 8% de recargo, en un pago y solo en el local.
          given: [Hacemos factura A]
      hears: [8% de recargo]
- id: 30
  turns:
    - {says: hola}
    - {taps: Ver precios, hears: [Elige una sección]}
    - {taps: Fiambres, hears: ["Jamón cocido · Paladini · kg: $ 14.800"]}
- id: 31
  turns:
    - says: tenes muzza? y birra en lata q tenes
      model:
        - text: |-
            Sí. Muzzarella, por kilo:
            - Barraza: $ 10.400
            - Vidal: $ 11.300

            Latas de 473 ml:
            - Brahma $ 1.400
            - Quilmes $ 1.500 (15% off llevando 24)
            - Andes roja $ 1.900
            - Heineken $ 2.400
            ¿Qué te preparo?
          given: ["10.400", "11.300", "1.400", "1.500", "1.900", "2.400"]
      hears: ["- Heineken $ 2.400\n\n¿Qué te preparo?"]
- id: 33
  state: waiting
  at: 2026-12-25T22:00:00Z
  turns:
    - says: quiero hablar con una persona
      model: [{escalate_to_human: {reason: client_requested, wants: Hablar con una persona., tried: Nada., next_step: Responder.}}]
      hears: ["volvemos el sábado, 26 de diciembre a las 08:00"]
