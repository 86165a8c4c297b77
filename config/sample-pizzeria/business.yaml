business:
  name: Pizzería La Esquina de Tito
  persona: >-
    Somos una pizzería y casa de empanadas de Almagro, CABA. Hablá en rioplatense, de vos, y sé breve.
    Si pagan en efectivo, preguntá con cuánto.
  language: es
  time_zone: America/Argentina/Buenos_Aires
  currency: ARS
  locale: es_AR
  tuesday: 11:30-15:00, 18:00-00:30
  wednesday: 11:30-15:00, 18:00-00:30
  thursday: 11:30-15:00, 18:00-00:30
  friday: 11:30-15:00, 18:00-01:00
  saturday: 18:00-01:00
  sunday: 18:00-00:30

shop:
  quote_hours: 1
  location: -34.6100, -58.4200
  bank_details: "Alias: ESQUINA.DE.TITO (cuenta de ejemplo: no envíes dinero)"

delivery:
  - code: retiro
    name: Retiro por el local
    price: 0
    needs_address: false
    pickup_address: Pasaje del Horno 210, Almagro
    minutes: 20
  - code: moto
    name: Envío en moto
    price: 1500
    minimum: 9000
    minutes: 40
    places: [Almagro, Boedo, Caballito]
    within_km: 3

payment_methods:
  - {code: efectivo, name: Efectivo, timing: on_delivery}
  - {code: transferencia, name: Transferencia}

option_groups:
  - name: Mitades
    skus: [PZ-MIT]
    least: 2
    most: 2
    pricing: dearest
    options:
      - {code: muzza, name: Muzzarella, sku: PZ-MUZ-G}
      - {code: napo, name: Napolitana, sku: PZ-NAP-G}
      - {code: fuga, name: Fugazzeta, sku: PZ-FUG-G}
      - {code: especial, name: Especial, sku: PZ-ESP-G}
      - {code: rucula, name: Rúcula y crudo, sku: PZ-RUC-G}
  - name: Extras
    section: Pizzas
    most: 3
    options:
      - {code: extra-muzza, name: Más muzzarella, price: 2500}
      - {code: huevo, name: Huevo, price: 1200}
      - {code: panceta, name: Panceta, price: 2800}
  - name: Preferencias
    section: Pizzas
    options:
      - {name: Sin aceitunas}
      - {name: Sin cebolla}
      - {name: Sin ajo}
  - name: Gustos
    skus: [EMP-DOC]
    least: 12
    most: 12
    repeats: true
    options:
      - {code: carne, name: Carne, sku: EMP-CAR, price: 0}
      - {code: picante, name: Carne picante, sku: EMP-PIC, price: 0}
      - {code: jyq, name: Jamón y queso, sku: EMP-JYQ, price: 0}
      - {code: pollo, name: Pollo, sku: EMP-POL, price: 0}
      - {code: humita, name: Humita, sku: EMP-HUM, price: 0}
      - {code: verdura, name: Verdura, sku: EMP-VER, price: 0}
  - name: Pizza
    skus: [PROMO-1]
    least: 1
    most: 1
    options:
      - {code: muzza, name: Muzzarella, sku: PZ-MUZ-C, price: 0}
      - {code: napo, name: Napolitana, sku: PZ-NAP-C, price: 1500}
      - {code: fuga, name: Fugazzeta, sku: PZ-FUG-C, price: 1800}
  - name: Bebida
    skus: [PROMO-1]
    least: 1
    most: 1
    options:
      - {code: cola, name: Gaseosa cola, sku: BEB-COLA, price: 0}
      - {code: cerveza, name: Cerveza, sku: BEB-CER, price: 400}

selling_hours:
  - {name: Mediodía, section: Mediodía, days: [monday, tuesday, wednesday, thursday, friday], hours: 12:00-15:00}
  - {name: Por encargo, section: Para fiestas, notice_hours: 24}

promotions:
  - {name: Combo Tito, kind: bundle, price: 15900, quantities: {PZ-MUZ-G: 1, FAI: 2, BEB-COLA: 1}}
  - name: Docena de empanadas
    kind: multibuy
    buy: 12
    price: 19500
    skus: [EMP-CAR, EMP-PIC, EMP-JYQ, EMP-POL, EMP-HUM, EMP-VER]

menu:
  - {title: Ver la carta, action: products, position: 1}
  - {title: Mi pedido, action: orders, position: 2}
  - {title: Hablar con alguien, action: person, position: 3}

synonyms:
  - words: muzzarella, muzza, mozzarella
  - words: napolitana, napo
  - words: jamón y queso, jyq
