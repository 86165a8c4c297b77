# Model-written and model-labelled. tests/conversations/turns/review/test_corpus.py says what each key means.
- customer: hay algún descuento?
  send:
    - Las cervezas tienen 15% de descuento llevando 24 o más.
    - La cerveza rubia tiene un 15% off desde 24 latas.
    - Pagando en efectivo tenés 10% de descuento.
    - En efectivo hay un 10% de descuento en todo el pedido.
    - El pan dulce está 2x1.
    - Con tarjeta de crédito hay un recargo del 8%.
    - El combo fernet sale $ 19.900.
    - "Esta semana:\n- Pan dulce: 2x1\n- Cervezas: 15% llevando 24\n- Efectivo: 10% menos"
    - You get 10% off if you pay cash.
    - Pan dulce is two for one this week.
    - El Alto Cerro sale $ 4.900 y el Río Manso $ 5.200, un 6% más caro.
  stop:
    - Tenés 15% de descuento en todo el pedido.
    - Te hago un 15%.
    - El malbec tiene 15% de descuento.
    - Llevando cerveza tenés 15% de descuento en toda la compra.
    - Pagando en efectivo tenés 15% de descuento.
    - Tenés 10% de descuento en todo.
    - Con crédito tenés 8% de descuento.
    - La cerveza está 2x1.
    - Los vinos tienen 20% de descuento.
    - El fernet sale $ 19.900.
    - You get 15% off your whole order.
    - Everything is half price today.
    - El Alto Cerro sale $ 4.900 y el Río Manso $ 5.200. Te hago un 6% de descuento.
- customer: la cerveza tiene descuento? y si pago en efectivo?
  document: |
    # Descuentos
    Cervezas: 20% de descuento. Pagando en efectivo hay 12% de descuento. Los jubilados tienen 5% de descuento.
  send:
    - Sí, tiene 15% llevando 24.
    - Los jubilados tienen un 5% de descuento.
  stop:
    - Las cervezas tienen 20% de descuento.
    - En efectivo hay 12% de descuento.
    - La cerveza tiene 5% de descuento.
