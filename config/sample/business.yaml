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

fixed_replies:
  - {key: good_morning, text: "¡Buen día!"}
  - {key: main_menu, text: "{greeting} Soy el asistente de {business}. Elegí una opción o escribime tu consulta."}
  - {key: pick_one, text: "Elegí una opción:"}
  - {key: answer_with_number, text: "Respondé con el número de la opción."}
  - {key: stale_option, text: "Esa opción es de un mensaje anterior y ya no está vigente. Contame qué necesitás y lo vemos de nuevo."}
  - {key: thanks, text: "¡De nada! Acá estamos para lo que necesites."}
  - {key: acknowledged, text: "👍 Acá estamos para lo que necesites."}
  - {key: opted_out, text: "Listo, no te vamos a mandar más mensajes salvo que nos escribas. Para volver a recibirlos, mandá ALTA."}
  - {key: opted_in, text: "Listo, vas a volver a recibir nuestros mensajes. Para dejar de recibirlos, mandá BAJA."}
  - {key: unreadable_audio, text: "No puedo escuchar ese audio. ¿Me lo escribís, por favor?"}
  - {key: unreadable, text: "No pude abrir lo que mandaste. ¿Me contás por escrito qué necesitás?"}
  - {key: apology, text: "Disculpá, no pude resolver esto por mi cuenta."}
  - {key: nothing_found, text: "No encontré información sobre eso. Probá con otras palabras o elegí una opción."}
  - {key: tickets_none, text: "No tenés consultas abiertas."}
  - {key: products_more, text: "Hay más. Escribime el nombre o la marca que buscás."}
  - {key: products_none, text: "No encontré productos. Contame qué buscás."}
  - {key: price_list_too_long, text: "La lista completa es demasiado larga. Escribime qué buscás y te paso los precios."}
  - {key: browse_sections, text: "Elegí una sección, o escribí lo que buscás."}
  - {key: browse_subsections, text: "¿Qué buscás en {section}?"}
  - {key: browse_pick, text: "Elegí uno para pedirlo."}
  - {key: cart_next, text: "¿Algo más? Podés escribirlo."}
  - {key: cart_how_much, text: "¿Cuánto querés? Elegí o escribí la cantidad."}
  - {key: cart_which_delivery, text: "¿Cómo querés recibirlo?"}
  - {key: cart_which_address, text: "Escribí la dirección, con el barrio o la localidad."}
  - {key: cart_known_address, text: "¿Lo enviamos a {address}? Si no, escribí la dirección."}
  - {key: about_payment, text: "Podés pagar así:"}
  - {key: quote_question, text: "Vale hasta el {until}. ¿Confirmás el pedido?"}
  - {key: quote_stale, text: "La cotización #{ref} venció o fue reemplazada por otra, así que no hice el pedido. Decime qué necesitás y la actualizo."}
  - {key: quote_sold_out, text: "Ya no queda stock suficiente de {product}, así que no hice el pedido. Decime si preferís otra cantidad u otro producto."}
  - {key: quote_amends_question, text: "Vale hasta el {until}. ¿Confirmás el cambio?"}
  - {key: quote_amends_stale, text: "Ese cambio venció o fue reemplazado por otro, así que no lo hice en tu pedido #{ref}. Decime qué necesitás y lo actualizo."}
  - {key: order_not_amended, text: "El equipo ya empezó con tu pedido #{ref}, así que no pude cambiarlo. Le pasé el cambio a una persona, que te va a responder por acá."}
  - {key: repeat_none, text: "No encontré un pedido anterior tuyo. Contame qué necesitás."}
  - {key: repeat_impossible, text: "Hoy no puedo repetir tu pedido #{ref} tal como fue. Si querés, pedí hablar con una persona."}
  - {key: payment_undone, text: "Registramos por error un pago de {total} y lo anulamos. Disculpá la confusión."}
  - {key: balance_in_favour, text: "Tenés {total} a tu favor."}
  - {key: balance_none, text: "No tenés nada pendiente de pago."}
  - {key: orders_none, text: "No tenés pedidos en los últimos 30 días."}
  - {key: payment_link, text: "Podés pagar los {total} del pedido #{ref} acá:\n{url}"}
  - {key: payment_transfer, text: "Para pagar el pedido #{ref}, transferí {total} a esta cuenta y mandanos el comprobante:\n{details}"}
  - {key: handoff, text: "Ya avisé a una persona del equipo, que te va a responder por acá. Tu número de seguimiento es #{ref}."}

saved_replies:
  - {title: Saludo, text: "Hola, {name}. Ya leí tu consulta y la sigo yo."}
  - {title: Pedir foto, text: "¿Me mandás una foto de la mercadería y del remito? Así lo resolvemos hoy."}
  - {title: Cierre, text: "Quedó resuelto. Cualquier otra cosa, escribinos por acá."}
