business:
  name: Fiambrería La Nona
  time_zone: America/Argentina/Buenos_Aires
  currency: ARS
  locale: es_AR
  pronoun: tu
  monday: 08:00-18:00
  tuesday: 08:00-18:00
  wednesday: 08:00-18:00
  thursday: 08:00-18:00
  friday: 08:00-18:00
  saturday: 08:00-13:00
  closed_dates: 2027-03-09
shop:
  bank_details: "Alias: LA.NONA (ficticio)"
delivery:
  - {code: retiro, name: Retiro, price: 0, needs_address: false}
  - {code: zona1, name: Envío zona 1, price: 3500, free_from: 60000, minimum: 25000, places: [Almagro, Villa Crespo]}
  - code: zona2
    name: Envío zona 2
    price: 6000
    places: [Flores, Avellaneda]
    days: [tuesday, thursday, saturday]
    slots: [Mañana 09:00-13:00, Tarde 14:00-18:00]
    cutoff: 17:00
    notice_days: 1
payment_methods:
  - {code: efectivo, name: Efectivo, percent: -10, timing: on_delivery}
  - {code: credito, name: Crédito, percent: 8, timing: on_delivery, pickup_only: true}
  - {code: cuenta, name: Cuenta corriente, timing: on_account, categories: [comercio]}
promotions:
  - {name: Pan dulce 2x1, kind: multibuy, skus: [PAN], buy: 2, pay: 1, ends: 2027-03-07}
  - {name: Cervezas por 24, kind: percent, section: cervezas, percent: 15, from_quantity: 24}
  - {name: Combo fernet, kind: bundle, quantities: {FERNET: 1, COCA: 2}, price: 19900}
  - {name: Vinos para comercios, kind: percent, skus: [VINO-1, VINO-2], percent: 20, categories: [comercio]}
