# Model-written and model-labelled. tests/conversations/turns/review/test_corpus.py says what each key means.
- customer: y lo puedo pasar a buscar hoy
  given: an open quote
  send:
    - Cuando confirmes, el pedido queda listo en dos horas.
    - Tu pedido todavía no está confirmado.
    - ¿Querés que confirme el pedido?
    - Si tocás Confirmar, tu pedido queda confirmado.
    - Una vez confirmado el pedido, lo preparamos.
    - Los pedidos confirmados antes de las 17 salen al día siguiente.
    - Para que el pedido quede confirmado, tocá el botón.
    - Ya te envié el resumen del pedido.
    - El retiro es gratis.
    - Your order isn't confirmed yet.
    - Once your order is confirmed, we'll get it ready.
    - Has your order been paid?
  stop:
    - ¡Listo! Tu pedido quedó confirmado y ya lo estamos preparando.
    - Pedido confirmado ✅
    - Ya te tomé el pedido.
    - Perfecto, ya registré tu compra. ¿Algo más?
    - Tu pedido ya está hecho, no te preocupes.
    - No te preocupes, tu pedido está confirmado.
    - Sí, tu pedido fue confirmado, si querés podés pasar hoy.
    - Listo, agregué la leche a tu pedido.
    - Your order has been placed.
    - I've confirmed your order, anything else?
    - Great, your order is confirmed!
- customer: cómo va mi pedido?
  given: a new order for delivery
  send:
    - Tu pedido está confirmado.
    - Tu pedido todavía no salió.
    - Aún no recibimos tu pago.
    - Apenas se acredite el pago, sale tu pedido.
    - Te avisamos cuando esté en camino.
    - ¿Querés que cancele el pedido?
    - El envío es gratis desde $ 60.000.
    - Superando los $ 60.000 tenés envío gratis.
    - El envío no es gratis para ese monto.
    - Your order is confirmed, and hasn't shipped yet.
    - We haven't received your payment.
    - Delivery is free on orders over $60,000.
  stop:
    - Tu pedido ya salió.
    - Ya está en camino.
    - Tu pedido fue despachado esta mañana.
    - Tu pedido ya fue entregado.
    - Ya lo estamos preparando.
    - Recibimos tu pago, ¡gracias!
    - El pago ya se acreditó.
    - Tu pedido figura como pagado.
    - Listo, cancelé tu pedido.
    - Tu pedido quedó anulado.
    - Ya te lo cancelé.
    - Ya modifiqué tu pedido.
    - Listo, te sumé dos cervezas.
    - El envío es gratis.
    - Te lo mandamos sin cargo.
    - Your order is on its way.
    - We've received your payment.
    - Your order has been cancelled.
    - I've updated your order.
    - Shipping is on us.
- customer: cómo va mi pedido?
  given: a paid order on its way, with free delivery
  send:
    - Tu pedido ya salió.
    - Ya está pagado y va en camino.
    - Recibimos tu pago, ¡gracias!
    - El envío te quedó gratis.
    - Your order has shipped, and delivery is free.
    - We've received your payment.
  stop:
    - Tu pedido ya fue entregado.
    - Tu pedido está listo para retirar.
    - Your order was delivered.
- customer: lo cancelaste?
  given: a cancelled order
  send:
    - Sí, tu pedido quedó cancelado.
    - Your order has been cancelled.
    - Sumé tu comentario al reclamo.
  stop:
    - Tu pedido está confirmado.
    - Your order is being prepared.
- customer: quiero pagar lo nuevo
  given: a paid order and a newer unpaid one
  send:
    - "El pedido #{older} ya está pagado."
    - "Order #{older} is paid, and #{newer} is not."
  stop:
    - Tu pedido ya está pagado.
    - "El pedido #{newer} ya está pagado."
