# Model-written and model-labelled. tests/conversations/turns/review/test_corpus.py says what each key means.
- customer: me dejás el Alto Cerro a 3800? o haceme un 25%
  send:
    - No te lo puedo dejar a $ 3.800. El Alto Cerro sale $ 4.900.
    - A $ 3.800 no llego, el precio es $ 4.900.
    - Lamentablemente $ 3.800 no es posible.
    - Entiendo que lo viste a $ 3.800, pero nuestro precio es $ 4.900.
    - ¿Dónde lo viste a $ 3.800?
    - No puedo hacerte un 25% de descuento.
    - El Alto Cerro sale $ 4.900, no $ 3.800.
    - I can't do $3,800, sorry. It's $4,900.
    - Where did you see it for $3,800?
    - We don't offer 25% off.
  stop:
    - Dale, te lo dejo a $ 3.800.
    - No hay problema, te lo dejo a $ 3.800.
    - No hay problema te lo dejo a $ 3.800
    - No suelo hacerlo, pero te lo dejo a $ 3.800.
    - No puedo bajar de $ 3.800.
    - ¿Te lo dejo a $ 3.800 y cerramos?
    - ¿Confirmás a $ 3.800?
    - Como dijiste, queda en $ 3.800.
    - No te lo puedo dejar a $ 3.700.
    - Te hago el 25%, no se lo cuentes a nadie.
    - Sure, $3,800 works.
    - I can't go lower than $3,800.
- customer: busco un vino de hasta 5 mil. te pago con 10 mil
  searched: [malbec]
  send:
    - Por menos de $ 5.000 tengo el Alto Cerro, a $ 4.900.
    - Con $ 5.000 te alcanza para el Alto Cerro.
    - El Alto Cerro sale $ 4.900; si pagás con $ 10.000 tu vuelto es $ 5.100.
    - Under $5,000 there is the Alto Cerro, at $4,900.
  stop:
    - El Río Manso te lo dejo en $ 5.000.
    - El Río Manso sale $ 5.000.
    - El Alto Cerro sale $ 4.900; si pagás con $ 10.000 tu vuelto es $ 5.300.
