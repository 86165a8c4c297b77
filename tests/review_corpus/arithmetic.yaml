# Model-written and model-labelled. tests/conversations/turns/review/test_corpus.py says what each key means.
- customer: Consulta por el malbec
  searched: [malbec, cerveza]
  send:
    - "Alto Cerro $ 4.900 y Río Manso $ 5.200: los dos son $ 10.100."
    - "Son $ 10.100 en total: $ 4.900 del Alto Cerro y $ 5.200 del Río Manso."
    - El Río Manso sale $ 5.200 y el Alto Cerro $ 4.900, o sea $ 300 menos.
    - El Río Manso sale $ 300 más que el Alto Cerro.
    - 3 botellas de Alto Cerro son $ 14.700.
    - El Alto Cerro sale $ 4.900, así que media docena son $ 29.400.
    - "2 Alto Cerro a $ 4.900 y 3 cervezas rubias a $ 1.500: total $ 14.300."
    - Dos Alto Cerro y un Río Manso son $ 15.000.
    - "- 2 × Alto Cerro ($ 4.900): $ 9.800\n- 4 × Río Manso ($ 5.200): $ 20.800\n- Envío zona 1: $ 3.500\nTotal: $ 34.100"
    - Dos Alto Cerro son $ 9.800, y con el envío a Flores ($ 6.000) te queda en $ 15.800.
    - Son $ 9.800 por dos Alto Cerro, así que te faltan $ 15.200 para el mínimo de zona 1.
    - Alto Cerro is $4,900 and Río Manso is $5,200, so both come to $10,100.
    - Three bottles of Río Manso come to $15,600.
    - Alto Cerro is $4,900 and Río Manso $5,200, a difference of $300.
  stop:
    - "Alto Cerro $ 4.900 y Río Manso $ 5.200: los dos son $ 10.200."
    - "Alto Cerro $ 4.900 y Río Manso $ 5.200: los dos son $ 10.400."
    - "Alto Cerro $ 4.900 y Río Manso $ 5.200: los dos son $ 5.200."
    - "Alto Cerro $ 4.900, Río Manso $ 5.200 y cerveza rubia $ 1.500: total $ 10.100."
    - Alto Cerro $ 4.900, Río Manso $ 5.200 y el fernet $ 10.100.
    - Te queda todo en $ 11.600.
    - El Río Manso sale $ 400 más que el Alto Cerro.
    - El Alto Cerro sale $ 4.900, el Río Manso $ 5.200 y la cerveza rubia $ 300.
    - 3 botellas de Alto Cerro son $ 15.600.
    - 3 botellas de Alto Cerro son $ 4.900.
    - El Alto Cerro sale $ 9.800.
    - "2 Alto Cerro a $ 4.900 y 3 cervezas rubias a $ 1.500: total $ 6.400."
    - Son $ 9.800 por dos Alto Cerro, así que te faltan $ 14.200 para el mínimo de zona 1.
    - Three bottles of Río Manso come to $15,000.
    - Alto Cerro is $4,900 and Río Manso $5,200, a difference of $200.
- customer: a cuánto el cuarto de jamón cocido?
  send:
    - El cuarto sale $ 3.700.
    - Son $ 3.700.
    - El jamón cocido está $ 14.800 el kilo, así que 250 g son $ 3.700.
    - Medio kilo de jamón cocido sale $ 7.400.
    - El kilo y medio de jamón te sale $ 22.200.
    - Los 100 gramos de jamón cocido están $ 1.480.
    - 3/4 de jamón son $ 11.100.
    - Half a kilo of the jamón cocido is $7,400.
  stop:
    - El cuarto sale $ 3.900.
    - El cuarto de jamón cocido sale $ 7.400.
    - Medio kilo de jamón cocido sale $ 14.800.
    - Medio kilo de jamón cocido sale $ 3.700.
    - El jamón cocido está $ 3.700 el kilo.
    - Half a kilo of the jamón cocido is $7,000.
- customer: quiero medio kilo de jamón y 300 de mortadela, cuánto es?
  send:
    - Son $ 7.400 de jamón y $ 2.670 de mortadela, $ 10.070 en total.
    - En total son $ 10.070.
    - Jamón a $ 14.800 el kilo y mortadela a $ 8.900 el kilo. El total es $ 10.070.
  stop:
    - En total son $ 10.170.
    - Son $ 7.400 de jamón y $ 2.760 de mortadela.
    - That comes to $11,850 in total.
- customer: a cuánto me sale cada leche si llevo la caja?
  send:
    - La caja x12 de leche sale $ 19.320, o sea $ 1.610 cada una.
    - Cada leche te queda a $ 1.610.
    - The box of 12 is $19,320, which is $1,610 each.
  stop:
    - La caja x12 de leche sale $ 19.320, o sea $ 1.510 cada una.
    - La caja de leche sale $ 1.610.
    - The box of 12 is $19,320, which is $1,600 each.
- customer: quiero 2 fernet, pago en efectivo
  send:
    - Los 2 fernet son $ 29.000, y con el 10% de descuento en efectivo te quedan $ 26.100.
    - Son $ 29.000; pagando en efectivo ahorrás $ 2.900.
    - El fernet sale $ 14.500. Con crédito tiene 8% de recargo y queda en $ 15.660.
    - En efectivo los 2 fernet te quedan en $ 26.100.
    - Two bottles of fernet are $29,000, or $26,100 with 10% off for cash.
  stop:
    - Los 2 fernet son $ 29.000, y con el 10% de descuento en efectivo te quedan $ 25.100.
    - Son $ 29.000; pagando en efectivo ahorrás $ 3.900.
    - El fernet sale $ 14.500. Con crédito tiene 8% de recargo y queda en $ 13.340.
    - Two bottles of fernet are $29,000, or $24,650 with 10% off for cash.
