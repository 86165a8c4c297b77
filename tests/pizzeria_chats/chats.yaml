# Invented customers of the sample pizzeria, on a Tuesday at 18:42. tests/replaying.py says what each key of a turn means.
- id: half and half, with cash
  order: {total: 18500, payment_code: efectivo, pays_with: 20000, address_unconfirmed: false}
  lines: [[PZ-MIT, 1, "↳ Mitades: Muzzarella, Especial", ↳ la mitad especial sin cebolla]]
  turns:
    - says: hola! una grande mitad muzza mitad especial, la especial sin cebolla. a Bulnes 850 Almagro, pago efectivo con 20 mil
      model:
        - quote_order:
            items:
              - {sku: PZ-MIT, quantity: 1, options: [{code: muzza}, {code: especial}], note: la mitad especial sin cebolla}
            delivery: moto
            address: Bulnes 850, Almagro
            payment: efectivo
            pays_with: 20000
      hears: ["mitad: $ 17.000", "Vuelto: $ 1.500", En unos 40 minutos]
    - {taps: Confirmar, hears: ["Llegada estimada: 19:22"]}
- id: a dozen with a flavour that is sold out
  order: {total: 19500, is_pickup: true}
  lines: [[EMP-CAR, 4], [EMP-JYQ, 4], [EMP-POL, 2], [EMP-VER, 2]]
  stock: {EMP-CAR: 116, EMP-JYQ: 92, EMP-POL: 58, EMP-VER: 34}
  turns:
    - says: "una docena: 4 de carne, 4 jyq, 2 pollo y 2 humita. paso a buscar"
      model:
        - text: La docena sale $ 19.500, pero no nos quedan de humita. ¿Por cuál cambio esas 2?
          given: ['"Empanada de humita" | $ 1.900; sold out', "any 12 for $ 19.500"]
      hears: [$ 19.500]
    - says: entonces 2 de verdura
      model:
        - quote_order:
            items:
              - {sku: EMP-CAR, quantity: 4}
              - {sku: EMP-JYQ, quantity: 4}
              - {sku: EMP-POL, quantity: 2}
              - {sku: EMP-VER, quantity: 2}
            delivery: retiro
    - {taps: Confirmar}
- id: two pizzas that differ, and the change
  order: {total: 40000, delivery_slot: "21:30", payment_code: efectivo, pays_with: 50000}
  lines:
    - [PZ-MUZ-G, 1, "↳ Extras: Huevo, Panceta"]
    - [PZ-MUZ-G, 1, "↳ Preferencias: Sin aceitunas"]
    - [PZ-NAP-C, 1, "↳ Extras: Más muzzarella"]
  turns:
    - says: >-
        2 muzzas grandes, una con extra huevo y panceta y la otra sin aceitunas, y una napo chica con extra muzza.
        retiro 21:30
      model:
        - quote_order:
            items:
              - {sku: PZ-MUZ-G, quantity: 1, options: [{code: huevo}, {code: panceta}]}
              - {sku: PZ-MUZ-G, quantity: 1, options: [{code: sin-aceitunas}]}
              - {sku: PZ-NAP-C, quantity: 1, options: [{code: extra-muzza}]}
            delivery: retiro
            slot: "21:30"
    - {taps: Confirmar, hears: ["Hora estimada de retiro: 21:30"]}
    - says: pago en efectivo con 50 mil, cuánto me dan de vuelto?
      model:
        - note_on_order: {order_ref: THE_ORDER, payment: efectivo, pays_with: 50000}
          given: [THE_ORDER]
      hears: ["Vuelto: $ 10.000"]
- id: lunch, asked for at night
  order: {total: 19300, delivery_date: 2027-03-03, delivery_slot: "13:00"}
  lines: [[MED-MIL, 2]]
  turns:
    - says: tienen el menu de milanesa? mandame 2 a Boedo 700, Boedo
      model:
        - text: El menú de milanesa sale $ 8.900, pero es solo al mediodía, de 12 a 15. Si querés te lo dejo encargado para mañana.
          given: ["friday 12:00-15:00"]
      hears: [solo al mediodía]
    - says: uh. bueno dejame encargadas 2 para mañana al mediodía, tipo 13
      model:
        - quote_order:
            {items: [{sku: MED-MIL, quantity: 2}], delivery: moto, address: "Boedo 700, Boedo", date: 2027-03-03, slot: "13:00"}
    - {taps: Confirmar, hears: ["miércoles, 3 de marzo · 13:00"]}
- id: a combo whose pizza cannot be swapped
  order: {total: 30400, payment_code: efectivo, is_pickup: true}
  lines: [[PZ-MUZ-G, 1], [FAI, 2], [BEB-COLA, 1], [PZ-NAP-G, 1]]
  turns:
    - says: quiero una de rucula grande y el combo tito, para retirar
      model:
        - text: De rúcula no nos queda, perdón. El Combo Tito sí, sale $ 15.900. ¿Querés otra grande en su lugar?
          given: ["$ 19.000; sold out", "for $ 15.900"]
      hears: [no nos queda]
    - says: dale, una napo grande. y en el combo cambiame la muzza por fugazzeta, pago la diferencia
      model:
        - text: >-
            La pizza del combo no se puede cambiar. Puedo dejarte el combo con muzza a $ 15.900, o ponerte la fugazzeta
            grande aparte a $ 15.000. ¿Qué preferís?
          given: [La pizza del combo no se cambia, PZ-FUG-G]
      hears: [no se puede cambiar]
    - says: dejá el combo con muzza y la napo. efectivo
      model:
        - quote_order:
            items:
              - {sku: PZ-MUZ-G, quantity: 1}
              - {sku: FAI, quantity: 2}
              - {sku: BEB-COLA, quantity: 1}
              - {sku: PZ-NAP-G, quantity: 1}
            delivery: retiro
            payment: efectivo
      hears: ["Combo Tito: -$ 2.700"]
    - {taps: Confirmar}
- id: fourteen empanadas, and how long they will be
  order: {total: 39800, status: shipped}
  lines: [[PZ-FUG-G, 1], [EMP-CAR, 14]]
  turns:
    - says: una fugazzeta grande y 14 empanadas de carne a Yatay 300 almagro, por transferencia
      model:
        - quote_order:
            items: [{sku: PZ-FUG-G, quantity: 1}, {sku: EMP-CAR, quantity: 14}]
            delivery: moto
            address: Yatay 300, Almagro
            payment: transferencia
      hears: ["Docena de empanadas: -$ 3.300"]
    - {taps: Confirmar}
    - {staff: {after_minutes: 38, status: shipped, transfer_received: "on"}, hears: [va en camino]}
    - staff: {after_minutes: 12}
    - says: cuánto le falta? ya pasaron 50 min
      model:
        - text: >-
            Salió a las 19:20 y tenía que llegar a las 19:22, así que viene con unos 10 minutos de demora. Perdón. Si
            querés, te paso con alguien del local.
          given: ['"left_at": "2027-03-02 19:20"', '"due_at": "2027-03-02 19:22"', '"minutes_late": 10']
      hears: ["Salió a las 19:20"]
