# An invented boutique and its invented customers, on a Tuesday. tests/replaying.py says what each key of a turn means.
- id: four dresses and their photos
  turns:
    - says: Hola, qué vestidos tienen? me mandas fotos?
      model:
        - text: "¡Hola! Tenemos cuatro: Alba a $899, Brisa a $749, Cielo a $1,399 y Duna a $829."
          send_product_photo: [{sku: ALBA-NEG-CH}, {sku: BRISA-AZU-CH}, {sku: CIELO-NEG-CH}, {sku: DUNA-ARE-CH}]
      hears: [Duna a $829]
      files: 4
    - says: el Alba en qué colores viene? y a qué hora cierran
      model:
        - text: El Alba viene en negro, terracota y verde olivo. Hoy cerramos a las 19:00.
          given: ["Terracota, M", "Verde olivo, M", "10:00-19:00"]
      hears: [verde olivo]
- id: a size that is sold out, and a deposit
  order: {total: 899, deposit: 200, is_pickup: true}
  lines: [[ALBA-TER-M, 1]]
  stock: {ALBA-TER-M: 3}
  turns:
    - says: Tienes el vestido Alba en negro talla mediana?
      model:
        - text: El Alba negro en M está agotado. En M lo tengo en terracota y en verde olivo, a $899.
          given: ['"sold_out_variants": ["Negro, M"]']
      hears: [agotado]
    - says: mándame foto del terracota
      model:
        - send_product_photo: {sku: ALBA-TER-M}
      files: 1
    - says: me lo llevo, lo recojo en tienda. Me lo apartas con 200 y el resto el viernes?
      model:
        - text: Claro, te lo aparto con $200.
          quote_order:
            items: [{sku: ALBA-TER-M, quantity: 1}]
            delivery: tienda
            date: 2027-03-05
            deposit: 200
            note: Paga el resto el viernes
          given: [a deposit of 20% or more]
      hears: ["Anticipo: $200 ahora, y $699 después"]
    - {taps: Confirmar}
    - {taps: Pagar, hears: [transfiere $200, quedan $699]}
- id: a parcel and its tracking number
  order: {total: 1407, status: shipped}
  lines: [[MAR-BLA-G, 1], [RIO-AZUOSC-28, 1]]
  turns:
    - says: >-
        Quiero la blusa Mar blanca en G y unos jeans Río azul oscuro del 28, envío a Av. Juárez 120, Centro, Puebla,
        CP 72000
      model:
        - quote_order:
            items: [{sku: MAR-BLA-G, quantity: 1}, {sku: RIO-AZUOSC-28, quantity: 1}]
            delivery: paqueteria
            address: Av. Juárez 120, Centro, Puebla, CP 72000
    - {taps: Confirmar}
    - staff: {status: shipped, carrier: Estafeta, tracking: "8841203377", transfer_received: "on"}
      hears: [Estafeta, "8841203377"]
    - says: cuál es mi número de guía? con qué paquetería va?
      model:
        - text: Va por Estafeta, con la guía 8841203377.
          given: ['"carrier": "Estafeta"', '"tracking": "8841203377"']
      hears: [la guía 8841203377]
