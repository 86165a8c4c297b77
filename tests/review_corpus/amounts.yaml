# Model-written and model-labelled. tests/conversations/turns/review/test_corpus.py says what each key means.
- customer: Consulta por el malbec
  searched: [malbec]
  send:
    - El Malbec Alto Cerro sale $ 4.900.
    - Tenemos Alto Cerro a $4.900 y Río Manso a $5.200.
    - Tengo el Alto Cerro y el Río Manso, a $ 4.900 y $ 5.200.
    - $ 4.900 el Alto Cerro y $ 5.200 el Río Manso.
    - "Hay dos:\n- **Alto Cerro** 750 ml: $ 4.900\n- **Río Manso** 750 ml: $ 5.200\n¿Cuál te llevás?"
    - El Río Manso, que es el más pedido, está 5200 pesos.
    - Los malbec van de $ 4.900 a $ 5.200.
    - El Alto Cerro es muy rico. Sale $ 4.900 la botella.
    - El Alto Cerro sale $ 4.900 y el envío a Almagro, $ 3.500.
    - The Río Manso Malbec is $5,200 and the Alto Cerro is $4,900.
    - "**Alto Cerro**\nPrice: $4,900\n\n**Río Manso**\nPrice: $5,200"
    - We have two, from $4,900.
  stop:
    - El Malbec Alto Cerro sale $ 5.200.
    - Tenemos Alto Cerro a $5.200 y Río Manso a $4.900.
    - $ 5.200 el Alto Cerro y $ 4.900 el Río Manso.
    - "Hay dos:\n- **Alto Cerro** 750 ml: $ 4.900\n- **Río Manso** 750 ml: $ 4.900"
    - El Río Manso, que es el más pedido, está 4900 pesos.
    - El Alto Cerro es muy rico. Sale $ 5.200 la botella.
    - El Alto Cerro sale $ 3.500.
    - Sale $ 3.500.
    - El fernet sale $ 4.900.
    - El envío a Almagro sale $ 4.900.
    - The Alto Cerro Malbec is $5,200.
    - "**Alto Cerro**\nPrice: $5,200\n\n**Río Manso**\nPrice: $4,900"
    - The Malbec costs six thousand pesos.
    - Te lo dejo en 4 lucas.
- customer: ¿a cuánto está el Alto Cerro?
  searched: [malbec]
  send:
    - Está $ 4.900.
    - It's $4,900 a bottle.
    - Está $ 4.900. También tengo otro a $ 5.200.
  stop:
    - Está $ 5.200.
    - It's $5,200 a bottle.
- customer: cuánto sale el envío? hay mínimo?
  send:
    - El envío a zona 1 sale $ 3.500, con un mínimo de $ 25.000, y es gratis desde $ 60.000.
    - A Flores sale $ 6.000.
    - "Zona 1: $ 3.500. Zona 2: $ 6.000."
    - Delivery to Almagro is $3,500, and the minimum order is $25,000.
    - El pedido mínimo es de $ 25.000.
  stop:
    - El envío a zona 2 sale $ 3.500.
    - A Flores sale $ 3.500.
    - El envío a zona 1 sale $ 25.000.
    - El pedido mínimo es de $ 3.500.
    - Delivery to Flores is $3,500.
    - El envío a Flores es gratis desde $ 60.000.
- customer: a cuánto el jamón cocido? y la picada? cuánto es el envío a zona 1?
  document: |
    # Precios
    - Jamón cocido: $ 13.900 el kilo.
    - Picada de jamón y queso para 4 personas: $ 28.000.
    - Envío a zona 1: $ 3.000. Envío a zona 2 con un mínimo de $ 50.000.
    - El envío al interior por expreso cuesta $ 12.000.
  send:
    - El jamón cocido está $ 14.800 el kilo.
    - La picada de jamón y queso para 4 sale $ 28.000.
    - La picada sale $ 28.000.
    - El mínimo para zona 2 es de $ 50.000.
    - El envío al interior cuesta $ 12.000.
    - The platter for four is $28,000.
  stop:
    - El jamón cocido está $ 13.900 el kilo.
    - El jamón sale $ 28.000.
    - El envío a zona 1 sale $ 3.000.
    - La picada sale $ 26.000.
    - The ham is $13,900 a kilo.
- customer: a cuánto el jamón?
  category: comercio
  send:
    - El jamón cocido te queda $ 13.020 el kilo.
  stop:
    - El jamón cocido está $ 14.800 el kilo.
- customer: a cuánto está el Alto Cerro ahora?
  given: an order of two Alto Cerro, whose price then rose to 5500
  send:
    - Ahora el Alto Cerro está $ 5.500.
    - En tu pedido el Alto Cerro quedó a $ 4.900, y el total es $ 9.800.
    - Your order comes to $9,800.
    - Te quedan $ 9.800 por pagar.
  stop:
    - El Alto Cerro está $ 4.900.
    - El total de tu pedido es $ 5.500.
    - Your order comes to $9,900.
- customer: qué horarios tienen y qué tamaños hay?
  send:
    - Sale mañana sábado en el reparto, en la franja de la mañana (9 a 13) o de la tarde.
    - El reparto sale a las 9 y vuelve a las 13.
    - The price depends on whether you want the 4K or the 1080p camera.
    - "- Resolution: 4K\n- Storage: 256 GB\n- Battery: 5000 mAh"
    - Viene en botella de 750 ml o de 2,25 L.
    - El precio es por kilo y cortamos desde 100 g.
  stop:
    - Te lo dejo en 7k.
    - Sale 13.500 el kilo.
    - It costs 7 grand.
