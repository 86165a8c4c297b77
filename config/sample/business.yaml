business:
  name: Distribuidora El Ceibo
  persona: >-
    Somos un mayorista de almacén de Avellaneda, provincia de Buenos Aires. Vendemos por bulto a almacenes, kioscos,
    bares y también a particulares. Hablá en español rioplatense, de vos, con el tono cordial y directo de quien
    atiende un mostrador. Usá pocos emojis.
  language: es
  time_zone: America/Argentina/Buenos_Aires
  currency: ARS
  locale: es_AR
  monday: 08:00-13:00, 14:00-18:00
  tuesday: 08:00-13:00, 14:00-18:00
  wednesday: 08:00-13:00, 14:00-18:00
  thursday: 08:00-13:00, 14:00-18:00
  friday: 08:00-13:00, 14:00-18:00
  saturday: 08:00-13:00
  closed_dates: 01-01 03-24 04-02 05-01 05-25 06-20 07-09 12-08 12-25

shop:
  quote_hours: 48
  quote_note: Precios con IVA incluido.
  bank_details: |-
    Titular: Distribuidora El Ceibo (cuenta de ejemplo, no transfieras)
    CBU: 0000000000000000000000

delivery:
  - code: pickup
    name: Retiro en el depósito
    price: 0
    needs_address: false
    pickup_address: Pasaje del Ceibo 1450, Avellaneda
  - code: caba
    name: Envío a CABA y zona sur
    price: 9500
    free_from: 250000
    places: [CABA, Avellaneda, Lanús, Quilmes, Lomas de Zamora]
    days: [monday, tuesday, wednesday, thursday, friday]
    cutoff: "12:00"
    notice_days: 1
  - code: gba
    name: Envío al resto del GBA
    price: 16000
    free_from: 400000
    days: [tuesday, thursday]
    cutoff: "12:00"
    notice_days: 1
  - {code: expreso, name: Despacho a tu expreso, price: 6000}

payment_methods:
  - {code: transferencia, name: Transferencia}
  - {code: efectivo, name: Efectivo, percent: -4, timing: on_delivery, pickup_only: true}
  - {code: debito, name: Tarjeta de débito, timing: on_delivery, pickup_only: true}
  - {code: credito, name: Tarjeta de crédito, percent: 6, timing: on_delivery, pickup_only: true}

promotions:
  - {name: Soda 6x5, kind: multibuy, skus: [BEB-320], buy: 6, pay: 5}

menu:
  - {title: Ver precios, action: products, position: 1}
  - {title: Mis pedidos, action: orders, position: 2}
  - {title: Hablar con alguien, action: person, position: 3}

synonyms:
  - words: cotización, presupuesto
  - words: envío, flete, reparto, delivery, mandan
  - words: devolución, devolver, cambio
  - words: descuento, rebaja, bonificación, promo
  - words: roto, dañado, golpeado, fallado
  - words: horario, abren, cierran, atienden
  - words: dirección, ubicación, ubicados
  - words: cuenta corriente, fiado

saved_replies:
  - {title: Saludo, text: "Hola, {name}. Ya leí tu consulta y la sigo yo."}
  - {title: Pedir foto, text: "¿Me mandás una foto de la mercadería y del remito? Así lo resolvemos hoy."}
  - {title: Cierre, text: "Quedó resuelto. Cualquier otra cosa, escribinos por acá."}
