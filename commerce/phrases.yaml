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
quote_payment: {es: "Pago: {payment}", en: "Payment: {payment}"}
quote_amends_title: {es: "*Así quedaría tu pedido #{ref}*", en: "*Your order #{ref} would be*"}
quote_amends_question: {es: "Válido hasta el {until}. ¿Confirmas el cambio?", en: "Valid until {until}. Shall I make the change?"}
quote_amends_stale:
  es: "Ese cambio venció o fue reemplazado por otro, así que no lo hice en tu pedido #{ref}. Dime qué necesitas y lo actualizo."
  en: "That change has expired or was replaced, so I haven't made it to your order #{ref}. Tell me what you need and I'll update it."
quote_amends_sold_out:
  es: "Ya no hay stock suficiente de {product}, así que tu pedido sigue como estaba."
  en: "There is no longer enough {product} in stock, so your order stays as it was."
order_amended: {es: "✅ Cambié tu pedido #{ref}. Nuevo total: {total}.", en: "✅ I've changed your order #{ref}. New total: {total}."}
order_not_amended:
  es: "El equipo ya empezó con tu pedido #{ref}, así que no pude cambiarlo. Le pasé el cambio a una persona, que te responderá por aquí."
  en: "Our team has already started on your order #{ref}, so I couldn't change it. I've passed the change to a person, who will answer you here."
order_entered: {es: "Anotamos tu pedido #{ref}:", en: "We've taken your order #{ref}:"}
order_corrected: {es: "Actualizamos tu pedido #{ref}:", en: "We've updated your order #{ref}:"}
order_part_paid: {es: "Ya están pagos {paid}. Quedan {due}.", en: "{paid} is already paid. {due} is left."}
order_fully_paid: {es: "No queda nada por pagar.", en: "There is nothing left to pay."}
order_paid_with_credit_left: {es: "Ya está pago, y quedan {credit} a tu favor.", en: "It is paid, and you have {credit} in your favour."}
repeat_none: {es: "No encontré un pedido anterior tuyo. Cuéntame qué necesitas.", en: "I found no earlier order of yours. Tell me what you need."}
repeat_left_out: {es: "Esta vez no puedo incluir: {products}.", en: "This time I can't include: {products}."}
repeat_impossible:
  es: "Hoy no puedo repetir tu pedido #{ref} tal como fue. Si quieres, pide hablar con una persona."
  en: "I can't repeat your order #{ref} as it was today. If you like, ask to talk to a person."
payment_in_person: {es: "El pedido #{ref} se paga al recibirlo o retirarlo: {method}.", en: "Order #{ref} is paid on delivery or pickup: {method}."}
payment_partial: {es: "Recibimos tu pago de {total} por el pedido #{ref}. Quedan {due}. ¡Gracias!", en: "We received your payment of {total} for order #{ref}. {due} is left. Thank you!"}
payment_on_account: {es: "Recibimos tu pago de {total}. ¡Gracias!", en: "We received your payment of {total}. Thank you!"}
payment_undone:
  es: "Registramos por error un pago de {total} y lo anulamos. Disculpa la confusión."
  en: "We recorded a payment of {total} by mistake, and have undone it. Sorry for the confusion."
balance_owed: {es: "Tu saldo a pagar es de {total}.", en: "Your balance to pay is {total}."}
balance_in_favour: {es: "Tienes {total} a tu favor.", en: "You have {total} in your favour."}
balance_none: {es: "No tienes nada pendiente de pago.", en: "You have nothing to pay."}
balance_order: {es: "• Pedido #{ref}: {total}", en: "• Order #{ref}: {total}"}
balance_earlier: {es: "• Saldo anterior: {total}", en: "• Earlier balance: {total}"}
