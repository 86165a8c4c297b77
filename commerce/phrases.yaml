products_found: {es: "Estos son los precios:", en: "Here are the prices:"}
products_more: {es: "Hay más. Escribe el nombre o la marca que buscas.", en: "There are more. Type the name or brand you want."}
products_none: {es: "No encontré productos. Cuéntame qué buscas.", en: "I found no products. Tell me what you're after."}
product_tier: {es: "{price} desde {quantity}", en: "{price} from {quantity}"}
product_sold_out: {es: "sin stock", en: "out of stock"}
quote_title: {es: "*Cotización #{ref}*", en: "*Quote #{ref}*"}
quote_delivery: {es: "Entrega: {delivery}", en: "Delivery: {delivery}"}
quote_free: {es: "sin cargo", en: "free"}
quote_total: {es: "*Total: {total}*", en: "*Total: {total}*"}
quote_question: {es: "Válida hasta el {until}. ¿Confirmas el pedido?", en: "Valid until {until}. Shall I place the order?"}
quote_confirm: {es: "Confirmar", en: "Confirm"}
quote_change: {es: "Modificar", en: "Change"}
quote_stale:
  es: "La cotización #{ref} venció o fue reemplazada por otra, así que no hice el pedido. Dime qué necesitas y la actualizo."
  en: "Quote #{ref} has expired or was replaced, so I haven't placed the order. Tell me what you need and I'll update it."
quote_sold_out:
  es: "Ya no hay stock suficiente de {product}, así que no hice el pedido. Dime si prefieres otra cantidad u otro producto."
  en: "There is no longer enough {product} in stock, so I haven't placed the order. Tell me if you'd like another quantity or product."
order_created: {es: "✅ Tu pedido #{ref} está confirmado. Total: {total}.", en: "✅ Your order #{ref} is confirmed. Total: {total}."}
order_exists: {es: "Esa cotización ya es tu pedido #{ref}.", en: "That quote is already your order #{ref}."}
order_pay: {es: "Pagar", en: "Pay"}
order_paid: {es: "pagado", en: "paid"}
order_preparing: {es: "Estamos preparando tu pedido #{ref}.", en: "We're preparing your order #{ref}."}
order_ready: {es: "Tu pedido #{ref} está listo para retirar.", en: "Your order #{ref} is ready for pickup."}
order_shipped: {es: "Tu pedido #{ref} va en camino.", en: "Your order #{ref} is on its way."}
order_delivered: {es: "Tu pedido #{ref} fue entregado. ¡Gracias por tu compra!", en: "Your order #{ref} was delivered. Thank you!"}
order_cancelled: {es: "Tu pedido #{ref} fue cancelado.", en: "Your order #{ref} was cancelled."}
orders_listed: {es: "Tus pedidos de los últimos 30 días:", en: "Your orders in the last 30 days:"}
orders_none: {es: "No tienes pedidos en los últimos 30 días.", en: "You have no orders in the last 30 days."}
payment_link: {es: "Puedes pagar los {total} del pedido #{ref} aquí:\n{url}", en: "You can pay {total} for order #{ref} here:\n{url}"}
payment_transfer:
  es: "Para pagar el pedido #{ref}, transfiere {total} a esta cuenta y envíanos el comprobante:\n{details}"
  en: "To pay for order #{ref}, transfer {total} to this account and send us the receipt:\n{details}"
payment_not_due: {es: "El pedido #{ref} no tiene nada pendiente de pago.", en: "There is nothing to pay on order #{ref}."}
payment_claimed: {es: "Gracias por avisar. Vamos a verificar el pago.", en: "Thanks for letting us know. We'll check the payment."}
payment_received: {es: "Recibimos tu pago de {total} por el pedido #{ref}. ¡Gracias!", en: "We received your payment of {total} for order #{ref}. Thank you!"}
