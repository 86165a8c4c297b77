products_found: {es: "Estos son los precios:", en: "Here are the prices:", pt: "Estes são os preços:"}
products_more:
  es: "Hay más. Escribe el nombre o la marca que buscas."
  vos: "Hay más. Escribí el nombre o la marca que buscás."
  usted: "Hay más. Escriba el nombre o la marca que busca."
  en: "There are more. Type the name or brand you want."
  pt: "Há mais. Escreva o nome ou a marca que procura."
products_none:
  es: "No encontré productos. Cuéntame qué buscas."
  vos: "No encontré productos. Contame qué buscás."
  usted: "No encontré productos. Cuénteme qué busca."
  en: "I found no products. Tell me what you're after."
  pt: "Não encontrei produtos. Diga o que procura."
product_tier: {es: "{price} desde {quantity}", en: "{price} from {quantity}", pt: "{price} a partir de {quantity}"}
product_sold_out: {es: "sin stock", en: "out of stock", pt: "sem estoque"}
quote_title: {es: "*Cotización #{ref}*", en: "*Quote #{ref}*", pt: "*Orçamento #{ref}*"}
quote_delivery: {es: "Entrega: {delivery}", en: "Delivery: {delivery}", pt: "Entrega: {delivery}"}
quote_free: {es: "sin cargo", en: "free", pt: "grátis"}
quote_total: {es: "*Total: {total}*", en: "*Total: {total}*", pt: "*Total: {total}*"}
quote_question:
  es: "Válida hasta el {until}. ¿Confirmas el pedido?"
  vos: "Válida hasta el {until}. ¿Confirmás el pedido?"
  usted: "Válida hasta el {until}. ¿Confirma el pedido?"
  en: "Valid until {until}. Shall I place the order?"
  pt: "Válido até {until}. Confirma o pedido?"
quote_confirm: {es: "Confirmar", en: "Confirm", pt: "Confirmar"}
quote_change: {es: "Modificar", en: "Change", pt: "Alterar"}
quote_stale:
  es: "La cotización #{ref} venció o fue reemplazada por otra, así que no hice el pedido. Dime qué necesitas y la actualizo."
  vos: "La cotización #{ref} venció o fue reemplazada por otra, así que no hice el pedido. Decime qué necesitás y la actualizo."
  usted: "La cotización #{ref} venció o fue reemplazada por otra, así que no hice el pedido. Dígame qué necesita y la actualizo."
  en: "Quote #{ref} has expired or was replaced, so I haven't placed the order. Tell me what you need and I'll update it."
  pt: "O orçamento #{ref} venceu ou foi substituído, por isso não fiz o pedido. Diga o que precisa e eu o atualizo."
quote_sold_out:
  es: "Ya no hay stock suficiente de {product}, así que no hice el pedido. Dime si prefieres otra cantidad u otro producto."
  vos: "Ya no hay stock suficiente de {product}, así que no hice el pedido. Decime si preferís otra cantidad u otro producto."
  usted: "Ya no hay stock suficiente de {product}, así que no hice el pedido. Dígame si prefiere otra cantidad u otro producto."
  en: "There is no longer enough {product} in stock, so I haven't placed the order. Tell me if you'd like another quantity or product."
  pt: "Já não há estoque suficiente de {product}, por isso não fiz o pedido. Diga se prefere outra quantidade ou outro produto."
order_created:
  es: "✅ Tu pedido #{ref} está confirmado. Total: {total}."
  usted: "✅ Su pedido #{ref} está confirmado. Total: {total}."
  en: "✅ Your order #{ref} is confirmed. Total: {total}."
  pt: "✅ Seu pedido #{ref} está confirmado. Total: {total}."
order_exists:
  es: "Esa cotización ya es tu pedido #{ref}."
  usted: "Esa cotización ya es su pedido #{ref}."
  en: "That quote is already your order #{ref}."
  pt: "Esse orçamento já é o seu pedido #{ref}."
order_pay: {es: "Pagar", en: "Pay", pt: "Pagar"}
order_paid: {es: "pagado", en: "paid", pt: "pago"}
order_preparing:
  es: "Estamos preparando tu pedido #{ref}."
  usted: "Estamos preparando su pedido #{ref}."
  en: "We're preparing your order #{ref}."
  pt: "Estamos preparando o seu pedido #{ref}."
order_ready:
  es: "Tu pedido #{ref} está listo para retirar."
  usted: "Su pedido #{ref} está listo para retirar."
  en: "Your order #{ref} is ready for pickup."
  pt: "Seu pedido #{ref} está pronto para retirada."
order_shipped:
  es: "Tu pedido #{ref} va en camino."
  usted: "Su pedido #{ref} va en camino."
  en: "Your order #{ref} is on its way."
  pt: "Seu pedido #{ref} está a caminho."
order_delivered:
  es: "Tu pedido #{ref} fue entregado. ¡Gracias por tu compra!"
  usted: "Su pedido #{ref} fue entregado. ¡Gracias por su compra!"
  en: "Your order #{ref} was delivered. Thank you!"
  pt: "Seu pedido #{ref} foi entregue. Obrigado pela compra!"
order_cancelled:
  es: "Tu pedido #{ref} fue cancelado."
  usted: "Su pedido #{ref} fue cancelado."
  en: "Your order #{ref} was cancelled."
  pt: "Seu pedido #{ref} foi cancelado."
orders_listed:
  es: "Tus pedidos de los últimos 30 días:"
  usted: "Sus pedidos de los últimos 30 días:"
  en: "Your orders in the last 30 days:"
  pt: "Seus pedidos dos últimos 30 dias:"
orders_none:
  es: "No tienes pedidos en los últimos 30 días."
  vos: "No tenés pedidos en los últimos 30 días."
  usted: "No tiene pedidos en los últimos 30 días."
  en: "You have no orders in the last 30 days."
  pt: "Você não tem pedidos nos últimos 30 dias."
payment_link:
  es: "Puedes pagar los {total} del pedido #{ref} aquí:\n{url}"
  vos: "Podés pagar los {total} del pedido #{ref} acá:\n{url}"
  usted: "Puede pagar los {total} del pedido #{ref} aquí:\n{url}"
  en: "You can pay {total} for order #{ref} here:\n{url}"
  pt: "Você pode pagar {total} do pedido #{ref} aqui:\n{url}"
payment_transfer:
  es: "Para pagar el pedido #{ref}, transfiere {total} a esta cuenta y envíanos el comprobante:\n{details}"
  vos: "Para pagar el pedido #{ref}, transferí {total} a esta cuenta y mandanos el comprobante:\n{details}"
  usted: "Para pagar el pedido #{ref}, transfiera {total} a esta cuenta y envíenos el comprobante:\n{details}"
  en: "To pay for order #{ref}, transfer {total} to this account and send us the receipt:\n{details}"
  pt: "Para pagar o pedido #{ref}, transfira {total} para esta conta e envie o comprovante:\n{details}"
payment_not_due:
  es: "El pedido #{ref} no tiene nada pendiente de pago."
  en: "There is nothing to pay on order #{ref}."
  pt: "Não há nada a pagar no pedido #{ref}."
payment_claimed:
  es: "Gracias por avisar. Vamos a verificar el pago."
  en: "Thanks for letting us know. We'll check the payment."
  pt: "Obrigado por avisar. Vamos verificar o pagamento."
payment_received:
  es: "Recibimos tu pago de {total} por el pedido #{ref}. ¡Gracias!"
  usted: "Recibimos su pago de {total} por el pedido #{ref}. ¡Gracias!"
  en: "We received your payment of {total} for order #{ref}. Thank you!"
  pt: "Recebemos seu pagamento de {total} do pedido #{ref}. Obrigado!"
quote_payment: {es: "Pago: {payment}", en: "Payment: {payment}", pt: "Pagamento: {payment}"}
quote_amends_title:
  es: "*Así quedaría tu pedido #{ref}*"
  usted: "*Así quedaría su pedido #{ref}*"
  en: "*Your order #{ref} would be*"
  pt: "*Seu pedido #{ref} ficaria assim*"
quote_amends_question:
  es: "Válido hasta el {until}. ¿Confirmas el cambio?"
  vos: "Válido hasta el {until}. ¿Confirmás el cambio?"
  usted: "Válido hasta el {until}. ¿Confirma el cambio?"
  en: "Valid until {until}. Shall I make the change?"
  pt: "Válido até {until}. Confirma a alteração?"
quote_amends_stale:
  es: "Ese cambio venció o fue reemplazado por otro, así que no lo hice en tu pedido #{ref}. Dime qué necesitas y lo actualizo."
  vos: "Ese cambio venció o fue reemplazado por otro, así que no lo hice en tu pedido #{ref}. Decime qué necesitás y lo actualizo."
  usted: "Ese cambio venció o fue reemplazado por otro, así que no lo hice en su pedido #{ref}. Dígame qué necesita y lo actualizo."
  en: "That change has expired or was replaced, so I haven't made it to your order #{ref}. Tell me what you need and I'll update it."
  pt: "Essa alteração venceu ou foi substituída, por isso não a fiz no seu pedido #{ref}. Diga o que precisa e eu a atualizo."
quote_amends_sold_out:
  es: "Ya no hay stock suficiente de {product}, así que tu pedido sigue como estaba."
  usted: "Ya no hay stock suficiente de {product}, así que su pedido sigue como estaba."
  en: "There is no longer enough {product} in stock, so your order stays as it was."
  pt: "Já não há estoque suficiente de {product}, por isso seu pedido continua como estava."
order_amended:
  es: "✅ Cambié tu pedido #{ref}. Nuevo total: {total}."
  usted: "✅ Cambié su pedido #{ref}. Nuevo total: {total}."
  en: "✅ I've changed your order #{ref}. New total: {total}."
  pt: "✅ Alterei o seu pedido #{ref}. Novo total: {total}."
order_not_amended:
  es: "El equipo ya empezó con tu pedido #{ref}, así que no pude cambiarlo. Le pasé el cambio a una persona, que te responderá por aquí."
  vos: "El equipo ya empezó con tu pedido #{ref}, así que no pude cambiarlo. Le pasé el cambio a una persona, que te va a responder por acá."
  usted: "El equipo ya empezó con su pedido #{ref}, así que no pude cambiarlo. Le pasé el cambio a una persona, que le responderá por aquí."
  en: "Our team has already started on your order #{ref}, so I couldn't change it. I've passed the change to a person, who will answer you here."
  pt: "A equipe já começou a preparar o seu pedido #{ref}, por isso não pude alterá-lo. Passei a alteração para uma pessoa, que vai responder por aqui."
order_entered:
  es: "Anotamos tu pedido #{ref}:"
  usted: "Anotamos su pedido #{ref}:"
  en: "We've taken your order #{ref}:"
  pt: "Anotamos o seu pedido #{ref}:"
order_corrected:
  es: "Actualizamos tu pedido #{ref}:"
  usted: "Actualizamos su pedido #{ref}:"
  en: "We've updated your order #{ref}:"
  pt: "Atualizamos o seu pedido #{ref}:"
order_part_paid:
  es: "Ya están pagos {paid}. Quedan {due}."
  en: "{paid} is already paid. {due} is left."
  pt: "Já foram pagos {paid}. Faltam {due}."
order_fully_paid: {es: "No queda nada por pagar.", en: "There is nothing left to pay.", pt: "Não falta nada a pagar."}
order_paid_with_credit_left:
  es: "Ya está pago, y quedan {credit} a tu favor."
  usted: "Ya está pago, y quedan {credit} a su favor."
  en: "It is paid, and you have {credit} in your favour."
  pt: "Já está pago, e você tem {credit} de crédito."
repeat_none:
  es: "No encontré un pedido anterior tuyo. Cuéntame qué necesitas."
  vos: "No encontré un pedido anterior tuyo. Contame qué necesitás."
  usted: "No encontré un pedido anterior suyo. Cuénteme qué necesita."
  en: "I found no earlier order of yours. Tell me what you need."
  pt: "Não encontrei nenhum pedido anterior seu. Diga o que precisa."
repeat_left_out:
  es: "Esta vez no puedo incluir: {products}."
  en: "This time I can't include: {products}."
  pt: "Desta vez não posso incluir: {products}."
repeat_impossible:
  es: "Hoy no puedo repetir tu pedido #{ref} tal como fue. Si quieres, pide hablar con una persona."
  vos: "Hoy no puedo repetir tu pedido #{ref} tal como fue. Si querés, pedí hablar con una persona."
  usted: "Hoy no puedo repetir su pedido #{ref} tal como fue. Si quiere, pida hablar con una persona."
  en: "I can't repeat your order #{ref} as it was today. If you like, ask to talk to a person."
  pt: "Hoje não posso repetir o seu pedido #{ref} como era. Se quiser, peça para falar com uma pessoa."
payment_in_person:
  es: "El pedido #{ref} se paga al recibirlo o retirarlo: {method}."
  en: "Order #{ref} is paid on delivery or pickup: {method}."
  pt: "O pedido #{ref} é pago na entrega ou na retirada: {method}."
payment_partial:
  es: "Recibimos tu pago de {total} por el pedido #{ref}. Quedan {due}. ¡Gracias!"
  usted: "Recibimos su pago de {total} por el pedido #{ref}. Quedan {due}. ¡Gracias!"
  en: "We received your payment of {total} for order #{ref}. {due} is left. Thank you!"
  pt: "Recebemos seu pagamento de {total} do pedido #{ref}. Faltam {due}. Obrigado!"
payment_on_account:
  es: "Recibimos tu pago de {total}. ¡Gracias!"
  usted: "Recibimos su pago de {total}. ¡Gracias!"
  en: "We received your payment of {total}. Thank you!"
  pt: "Recebemos seu pagamento de {total}. Obrigado!"
payment_undone:
  es: "Registramos por error un pago de {total} y lo anulamos. Disculpa la confusión."
  vos: "Registramos por error un pago de {total} y lo anulamos. Disculpá la confusión."
  usted: "Registramos por error un pago de {total} y lo anulamos. Disculpe la confusión."
  en: "We recorded a payment of {total} by mistake, and have undone it. Sorry for the confusion."
  pt: "Registramos por engano um pagamento de {total} e o anulamos. Desculpe a confusão."
balance_owed:
  es: "Tu saldo a pagar es de {total}."
  usted: "Su saldo a pagar es de {total}."
  en: "Your balance to pay is {total}."
  pt: "Seu saldo a pagar é de {total}."
balance_in_favour:
  es: "Tienes {total} a tu favor."
  vos: "Tenés {total} a tu favor."
  usted: "Tiene {total} a su favor."
  en: "You have {total} in your favour."
  pt: "Você tem {total} de crédito."
balance_none:
  es: "No tienes nada pendiente de pago."
  vos: "No tenés nada pendiente de pago."
  usted: "No tiene nada pendiente de pago."
  en: "You have nothing to pay."
  pt: "Você não tem nada a pagar."
balance_order: {es: "• Pedido #{ref}: {total}", en: "• Order #{ref}: {total}", pt: "• Pedido #{ref}: {total}"}
balance_earlier: {es: "• Saldo anterior: {total}", en: "• Earlier balance: {total}", pt: "• Saldo anterior: {total}"}
quote_again:
  es: "¿Confirmas la cotización #{ref} por {total}?"
  vos: "¿Confirmás la cotización #{ref} por {total}?"
  usted: "¿Confirma la cotización #{ref} por {total}?"
  en: "Shall I place quote #{ref}, for {total}?"
  pt: "Confirma o orçamento #{ref}, de {total}?"
quote_amends_again:
  es: "¿Confirmas el cambio en tu pedido #{ref}? Quedaría en {total}."
  vos: "¿Confirmás el cambio en tu pedido #{ref}? Quedaría en {total}."
  usted: "¿Confirma el cambio en su pedido #{ref}? Quedaría en {total}."
  en: "Shall I change your order #{ref}? It would come to {total}."
  pt: "Confirma a alteração no seu pedido #{ref}? Ficaria em {total}."
status_new: {es: "Nuevo", en: "New", pt: "Novo"}
status_preparing: {es: "En preparación", en: "Being prepared", pt: "Em preparação"}
status_ready: {es: "Listo para retirar", en: "Ready for pickup", pt: "Pronto para retirada"}
status_shipped: {es: "En camino", en: "On its way", pt: "A caminho"}
status_delivered: {es: "Entregado", en: "Delivered", pt: "Entregue"}
status_cancelled: {es: "Cancelado", en: "Cancelled", pt: "Cancelado"}
product_on_offer: {es: "en oferta a {price}", en: "on offer at {price}", pt: "em oferta por {price}"}
price_list_title: {es: "Lista de precios", en: "Price list", pt: "Lista de preços"}
price_list_too_long:
  es: "La lista completa es demasiado larga. Escribe qué buscas y te paso los precios."
  vos: "La lista completa es demasiado larga. Escribí qué buscás y te paso los precios."
  usted: "La lista completa es demasiado larga. Escriba qué busca y le paso los precios."
  en: "The whole list is too long. Type what you're after and I'll give you the prices."
  pt: "A lista completa é longa demais. Escreva o que procura e eu passo os preços."
browse_sections:
  es: "Elige una sección, o escribe lo que buscas."
  vos: "Elegí una sección, o escribí lo que buscás."
  usted: "Elija una sección, o escriba lo que busca."
  en: "Pick a section, or type what you're after."
  pt: "Escolha uma seção, ou escreva o que procura."
browse_subsections:
  es: "¿Qué buscas en {section}?"
  vos: "¿Qué buscás en {section}?"
  usted: "¿Qué busca en {section}?"
  en: "What are you after in {section}?"
  pt: "O que procura em {section}?"
browse_others: {es: "Otros", en: "Others", pt: "Outros"}
browse_remaining: {es: "Hay {count} más.", en: "There are {count} more.", pt: "Há mais {count}."}
browse_pick:
  es: "Elige uno para pedirlo."
  vos: "Elegí uno para pedirlo."
  usted: "Elija uno para pedirlo."
  en: "Pick one to order it."
  pt: "Escolha um para pedir."
browse_more: {es: "Ver más", en: "See more", pt: "Ver mais"}
browse_all: {es: "Ver todo", en: "See everything", pt: "Ver tudo"}
cart_show: {es: "Ver mi pedido", en: "See my order", pt: "Ver meu pedido"}
cart_title:
  es: "*Tu pedido hasta ahora*"
  usted: "*Su pedido hasta ahora*"
  en: "*Your order so far*"
  pt: "*Seu pedido até agora*"
cart_next:
  es: "¿Algo más? Puedes escribirlo."
  vos: "¿Algo más? Podés escribirlo."
  usted: "¿Algo más? Puede escribirlo."
  en: "Anything else? You can type it."
  pt: "Algo mais? Pode escrever."
cart_done: {es: "Terminar", en: "Done", pt: "Finalizar"}
cart_more: {es: "Agregar más", en: "Add more", pt: "Adicionar mais"}
cart_remove: {es: "Quitar algo", en: "Remove something", pt: "Tirar algo"}
cart_which: {es: "¿Cuál quito?", en: "Which shall I remove?", pt: "Qual devo tirar?"}
cart_empty:
  es: "Listo, no queda nada elegido."
  en: "Done, nothing is chosen now."
  pt: "Pronto, não há mais nada escolhido."
cart_full:
  es: "No caben más productos en un pedido."
  en: "No more products fit in one order."
  pt: "Não cabem mais produtos em um pedido."
cart_how_much:
  es: "¿Cuánto quieres? Elige o escribe la cantidad."
  vos: "¿Cuánto querés? Elegí o escribí la cantidad."
  usted: "¿Cuánto quiere? Elija o escriba la cantidad."
  en: "How much would you like? Pick or type the quantity."
  pt: "Quanto você quer? Escolha ou escreva a quantidade."
cart_bad_quantity:
  es: "No puedo venderte esa cantidad."
  usted: "No puedo venderle esa cantidad."
  en: "I can't sell that quantity."
  pt: "Não posso vender essa quantidade."
cart_minimum: {es: "El mínimo es {quantity}.", en: "The minimum is {quantity}.", pt: "O mínimo é {quantity}."}
cart_steps:
  es: "Se vende de a {quantity}."
  en: "It is sold in steps of {quantity}."
  pt: "É vendido de {quantity} em {quantity}."
cart_stock: {es: "En stock: {quantity}.", en: "In stock: {quantity}.", pt: "Em estoque: {quantity}."}
cart_sold_out: {es: "No hay stock de {product}.", en: "{product} is out of stock.", pt: "{product} está sem estoque."}
cart_product_gone:
  es: "Un producto ya no está a la venta, así que no lo incluí."
  en: "One product is no longer on sale, so I left it out."
  pt: "Um produto não está mais à venda, por isso não o incluí."
cart_not_found: {es: "No encontré «{product}».", en: "I couldn't find “{product}”.", pt: "Não encontrei “{product}”."}
cart_which_delivery:
  es: "¿Cómo quieres recibirlo?"
  vos: "¿Cómo querés recibirlo?"
  usted: "¿Cómo quiere recibirlo?"
  en: "How would you like to get it?"
  pt: "Como quer receber?"
cart_other_delivery: {es: "Otra entrega", en: "Another delivery", pt: "Outra entrega"}
cart_under_minimum:
  es: "Faltan {total} para el mínimo de esa entrega."
  en: "You are {total} short of that delivery's minimum."
  pt: "Faltam {total} para o mínimo dessa entrega."
cart_which_address:
  es: "Escribe la dirección, con el barrio o la localidad."
  vos: "Escribí la dirección, con el barrio o la localidad."
  usted: "Escriba la dirección, con el barrio o la localidad."
  en: "Type the address, with the neighbourhood or town."
  pt: "Escreva o endereço, com o bairro ou a cidade."
cart_known_address:
  es: "¿Lo enviamos a {address}? Si no, escribe la dirección."
  vos: "¿Lo enviamos a {address}? Si no, escribí la dirección."
  usted: "¿Lo enviamos a {address}? Si no, escriba la dirección."
  en: "Shall we send it to {address}? If not, type the address."
  pt: "Enviamos para {address}? Se não, escreva o endereço."
cart_that_address: {es: "A esa dirección", en: "To that address", pt: "Para esse endereço"}
cart_another_zone:
  es: "Esa dirección corresponde a otra zona."
  en: "That address is in another zone."
  pt: "Esse endereço fica em outra zona."
cart_no_date:
  es: "Esa entrega no tiene fechas disponibles."
  en: "That delivery has no dates available."
  pt: "Essa entrega não tem datas disponíveis."
cart_use_location: {es: "Usar mi ubicación", en: "Use my location", pt: "Usar localização"}
cart_send_location:
  es: "Toca el botón para enviar tu ubicación, o escribe la dirección."
  vos: "Tocá el botón para mandar tu ubicación, o escribí la dirección."
  usted: "Toque el botón para enviar su ubicación, o escriba la dirección."
  en: "Tap the button to send your location, or type the address."
  pt: "Toque no botão para enviar sua localização, ou escreva o endereço."
cart_pickup: {es: "Paso a retirar", en: "I'll pick it up", pt: "Vou retirar"}
cart_photo: {es: "Ver foto", en: "See the photo", pt: "Ver foto"}
cart_worth:
  es: "Con {total} llevas {quantity}."
  vos: "Con {total} llevás {quantity}."
  usted: "Con {total} lleva {quantity}."
  en: "{total} buys {quantity}."
  pt: "Com {total} você leva {quantity}."
cart_which_payment:
  es: "¿Cómo vas a pagar?"
  usted: "¿Cómo va a pagar?"
  en: "How will you pay?"
  pt: "Como vai pagar?"
cart_other_payment: {es: "Otra forma", en: "Another way", pt: "Outra forma"}
browse_offers: {es: "Ofertas", en: "Offers", pt: "Ofertas"}
offers_listed: {es: "Estas son las ofertas:", en: "These are the offers:", pt: "Estas são as ofertas:"}
offers_none: {es: "Hoy no hay ofertas.", en: "There are no offers today.", pt: "Hoje não há ofertas."}
offer_on: {es: "{saving} en {goods}", en: "{saving} on {goods}", pt: "{saving} em {goods}"}
offer_bundle: {es: "{goods} por {total}", en: "{goods} for {total}", pt: "{goods} por {total}"}
offer_whole_order: {es: "todo el pedido", en: "the whole order", pt: "todo o pedido"}
offer_from: {es: "llevando {quantity} o más", en: "from {quantity}", pt: "a partir de {quantity}"}
offer_until: {es: "hasta el {day}", en: "until {day}", pt: "até {day}"}
order_cancel: {es: "Cancelar #{ref}", en: "Cancel #{ref}", pt: "Cancelar #{ref}"}
order_cancel_question:
  es: "¿Cancelo tu pedido #{ref}?"
  usted: "¿Cancelo su pedido #{ref}?"
  en: "Shall I cancel your order #{ref}?"
  pt: "Cancelo o seu pedido #{ref}?"
order_cancel_yes: {es: "Sí, cancelarlo", en: "Yes, cancel it", pt: "Sim, cancelar"}
order_cancel_no: {es: "No, dejarlo", en: "No, keep it", pt: "Não, manter"}
order_cancel_too_late:
  es: "El equipo ya empezó con tu pedido #{ref}, así que solo una persona puede cancelarlo."
  usted: "El equipo ya empezó con su pedido #{ref}, así que solo una persona puede cancelarlo."
  en: "Our team has already started on your order #{ref}, so only a person can cancel it."
  pt: "A equipe já começou a preparar o seu pedido #{ref}, por isso só uma pessoa pode cancelá-lo."
cart_needs_a_person:
  es: "Para terminar el pedido hace falta una persona."
  en: "A person is needed to finish the order."
  pt: "Para finalizar o pedido é preciso uma pessoa."
about_delivery:
  es: "Estas son las formas de entrega:"
  en: "These are the ways to get your order:"
  pt: "Estas são as formas de entrega:"
about_free_from: {es: "sin cargo desde {total}", en: "free from {total}", pt: "grátis a partir de {total}"}
about_minimum: {es: "pedido mínimo de {total}", en: "minimum order {total}", pt: "pedido mínimo de {total}"}
about_next_date: {es: "la próxima es el {day}", en: "the next is on {day}", pt: "a próxima é {day}"}
about_payment:
  es: "Puedes pagar así:"
  vos: "Podés pagar así:"
  usted: "Puede pagar así:"
  en: "You can pay in these ways:"
  pt: "Você pode pagar assim:"
about_upfront: {es: "por adelantado", en: "in advance", pt: "antecipado"}
about_on_delivery: {es: "al recibir o retirar", en: "on delivery or pickup", pt: "na entrega ou na retirada"}
about_on_account: {es: "en cuenta corriente", en: "on account", pt: "na conta"}
about_pickup_only: {es: "solo al retirar", en: "only at pickup", pt: "só na retirada"}
about_discount: {es: "{percent} de descuento", en: "{percent} off", pt: "{percent} de desconto"}
about_surcharge: {es: "{percent} de recargo", en: "{percent} surcharge", pt: "{percent} de acréscimo"}
sale_name: {es: "Oferta de {product}", en: "Offer on {product}", pt: "Oferta de {product}"}
payment_refunded:
  es: "Se reintegraron {total} de tu pago del pedido #{ref}."
  usted: "Se reintegraron {total} de su pago del pedido #{ref}."
  en: "{total} of your payment for order #{ref} was refunded."
  pt: "Foram reembolsados {total} do seu pagamento do pedido #{ref}."

# Writing first
order_brief:
  es: "Su total es de {total}, y te enviaremos el detalle cuando nos escribas."
  vos: "El total es de {total}, y te mandamos el detalle cuando nos escribas."
  usted: "El total es de {total}, y le enviaremos el detalle cuando nos escriba."
  en: "Its total is {total}, and we will send you the details when you write."
  pt: "O total é de {total}, e enviaremos os detalhes quando você escrever."
quote_reminder:
  es: "Tu cotización #{ref}, por {total}, sigue vigente. ¿Quieres confirmarla?"
  vos: "Tu cotización #{ref}, por {total}, sigue vigente. ¿Querés confirmarla?"
  usted: "Su cotización #{ref}, por {total}, sigue vigente. ¿Quiere confirmarla?"
  en: "Your quote #{ref}, for {total}, is still open. Do you want to confirm it?"
  pt: "Seu orçamento #{ref}, de {total}, continua válido. Quer confirmar?"
payment_reminder:
  es: "Te recordamos que tu pedido #{ref} tiene pendiente un pago de {due}. Si ya lo hiciste, avísanos."
  vos: "Te recordamos que tu pedido #{ref} tiene pendiente un pago de {due}. Si ya lo hiciste, avisanos."
  usted: "Le recordamos que su pedido #{ref} tiene pendiente un pago de {due}. Si ya lo hizo, avísenos."
  en: "This is a reminder that your order #{ref} still has {due} to pay. If you already have, tell us."
  pt: "Lembramos que seu pedido #{ref} tem um pagamento pendente de {due}. Se já pagou, avise-nos."

# Accounts
quote_discount_lost:
  es: "El descuento no se aplica a lo que se pagó de otra forma."
  en: "The discount does not apply to what was paid in another way."
  pt: "O desconto não vale para o que foi pago de outra forma."
payment_disputed:
  es: "Tu banco nos retiró {total} del pago del pedido #{ref} por un desconocimiento."
  usted: "Su banco nos retiró {total} del pago del pedido #{ref} por un desconocimiento."
  en: "Your bank took back {total} of the payment for order #{ref} after a dispute."
  pt: "Seu banco estornou {total} do pagamento do pedido #{ref} após uma contestação."
balance_being_checked:
  es: "Estamos revisando un reintegro de tu cuenta, así que ahora no puedo darte el saldo."
  usted: "Estamos revisando un reintegro de su cuenta, así que ahora no puedo darle el saldo."
  en: "We are checking a refund on your account, so I can't give you the balance now."
  pt: "Estamos conferindo um reembolso na sua conta, por isso agora não posso informar o saldo."
quote_over_limit:
  es: "La cotización #{ref} supera tu límite de cuenta corriente, así que todavía no la confirmé. Una persona la va a revisar y te responderá por aquí."
  vos: "La cotización #{ref} supera tu límite de cuenta corriente, así que todavía no la confirmé. Una persona la va a revisar y te va a responder por acá."
  usted: "La cotización #{ref} supera su límite de cuenta corriente, así que todavía no la confirmé. Una persona la va a revisar y le responderá por aquí."
  en: "Quote #{ref} is over your account's credit limit, so I haven't confirmed it yet. A person will look at it and answer you here."
  pt: "O orçamento #{ref} passa do limite da sua conta, por isso ainda não o confirmei. Uma pessoa vai analisá-lo e responder por aqui."
payment_claimed_amount:
  es: "Gracias por avisar. Vamos a verificar tu pago de {total}, y te confirmamos cómo queda tu cuenta."
  usted: "Gracias por avisar. Vamos a verificar su pago de {total}, y le confirmamos cómo queda su cuenta."
  en: "Thanks for letting us know. We'll check your payment of {total}, and confirm how your account stands."
  pt: "Obrigado por avisar. Vamos verificar seu pagamento de {total} e confirmar como fica a sua conta."
balance_reminder:
  es: "Te recordamos que tu cuenta tiene un saldo pendiente de {due}. Si ya lo pagaste, avísanos."
  vos: "Te recordamos que tu cuenta tiene un saldo pendiente de {due}. Si ya lo pagaste, avisanos."
  usted: "Le recordamos que su cuenta tiene un saldo pendiente de {due}. Si ya lo pagó, avísenos."
  en: "This is a reminder that your account still has {due} to pay. If you already have, tell us."
  pt: "Lembramos que sua conta tem um saldo pendente de {due}. Se já pagou, avise-nos."

# Only what changed in a long order
items_added: {es: "Se agrega:", en: "Added:", pt: "Entra:"}
items_altered: {es: "Cambia:", en: "Changed:", pt: "Muda:"}
items_removed: {es: "Se quita:", en: "Removed:", pt: "Sai:"}
items_before: {es: "(antes {before})", en: "(was {before})", pt: "(antes {before})"}
items_unchanged:
  es: "Siguen igual {count} productos."
  en: "{count} items stay as they were."
  pt: "Continuam iguais {count} produtos."
items_as_confirmed:
  es: "Quedan {count} productos tal como se confirmaron."
  en: "{count} items are as you confirmed them."
  pt: "Ficam {count} produtos como foram confirmados."

# In a confirmation
quote_approximate:
  es: "El total es aproximado: se ajusta al pesar."
  en: "The total is approximate until we weigh it."
  pt: "O total é aproximado: será ajustado na pesagem."
order_ready_notice:
  es: "Te avisamos cuando esté listo."
  usted: "Le avisamos cuando esté listo."
  en: "We'll tell you when it's ready."
  pt: "Avisamos quando estiver pronto."
order_sent_notice:
  es: "Te avisamos cuando salga."
  usted: "Le avisamos cuando salga."
  en: "We'll tell you when it leaves."
  pt: "Avisamos quando sair."
order_hours_today: {es: "Horario de hoy: {hours}.", en: "Today's hours: {hours}.", pt: "Horário de hoje: {hours}."}
order_ready_for:
  es: "Puedes retirarlo el {when}."
  vos: "Podés retirarlo el {when}."
  usted: "Puede retirarlo el {when}."
  en: "You can pick it up on {when}."
  pt: "Você pode retirar {when}."
order_sent_for: {es: "Lo enviamos el {when}.", en: "We'll send it on {when}.", pt: "Enviamos {when}."}
order_ready_on:
  es: "Ahora estamos cerrados. Puedes retirarlo el {when}."
  vos: "Ahora estamos cerrados. Podés retirarlo el {when}."
  usted: "Ahora estamos cerrados. Puede retirarlo el {when}."
  en: "We're closed now. You can pick it up on {when}."
  pt: "Agora estamos fechados. Você pode retirar {when}."
order_sent_on:
  es: "Ahora estamos cerrados. Lo enviamos el {when}."
  en: "We're closed now. We'll send it on {when}."
  pt: "Agora estamos fechados. Enviamos {when}."

# A charge, and the whole balance. Their keys follow those of an order's, which begin with payment_.
charge_link:
  es: "Puedes pagar los {total} de {ref} aquí:\n{url}"
  vos: "Podés pagar los {total} de {ref} acá:\n{url}"
  usted: "Puede pagar los {total} de {ref} aquí:\n{url}"
  en: "You can pay {total} for {ref} here:\n{url}"
  pt: "Você pode pagar {total} de {ref} aqui:\n{url}"
charge_transfer:
  es: "Para pagar {ref}, transfiere {total} a esta cuenta y envíanos el comprobante:\n{details}"
  vos: "Para pagar {ref}, transferí {total} a esta cuenta y mandanos el comprobante:\n{details}"
  usted: "Para pagar {ref}, transfiera {total} a esta cuenta y envíenos el comprobante:\n{details}"
  en: "To pay {ref}, transfer {total} to this account and send us the receipt:\n{details}"
  pt: "Para pagar {ref}, transfira {total} para esta conta e envie o comprovante:\n{details}"
charge_not_due:
  es: "No hay nada pendiente de pago de {ref}."
  en: "There is nothing to pay on {ref}."
  pt: "Não há nada a pagar de {ref}."
charge_received:
  es: "Recibimos tu pago de {total} por {ref}. ¡Gracias!"
  usted: "Recibimos su pago de {total} por {ref}. ¡Gracias!"
  en: "We received your payment of {total} for {ref}. Thank you!"
  pt: "Recebemos seu pagamento de {total} de {ref}. Obrigado!"
charge_partial:
  es: "Recibimos tu pago de {total} por {ref}. Quedan {due}. ¡Gracias!"
  usted: "Recibimos su pago de {total} por {ref}. Quedan {due}. ¡Gracias!"
  en: "We received your payment of {total} for {ref}. {due} is left. Thank you!"
  pt: "Recebemos seu pagamento de {total} de {ref}. Faltam {due}. Obrigado!"
charge_refunded:
  es: "Se reintegraron {total} de tu pago de {ref}."
  usted: "Se reintegraron {total} de su pago de {ref}."
  en: "{total} of your payment for {ref} was refunded."
  pt: "Foram reembolsados {total} do seu pagamento de {ref}."
charge_disputed:
  es: "Tu banco nos retiró {total} del pago de {ref} por un desconocimiento."
  usted: "Su banco nos retiró {total} del pago de {ref} por un desconocimiento."
  en: "Your bank took back {total} of the payment for {ref} after a dispute."
  pt: "Seu banco estornou {total} do pagamento de {ref} após uma contestação."
charge_reminder:
  es: "Te recordamos que {ref} tiene pendiente un pago de {due}. Si ya lo hiciste, avísanos."
  vos: "Te recordamos que {ref} tiene pendiente un pago de {due}. Si ya lo hiciste, avisanos."
  usted: "Le recordamos que {ref} tiene pendiente un pago de {due}. Si ya lo hizo, avísenos."
  en: "This is a reminder that {ref} still has {due} to pay. If you already have, tell us."
  pt: "Lembramos que {ref} tem um pagamento pendente de {due}. Se já pagou, avise-nos."
charge_unpaid: {es: "Pendiente de pago: {due}", en: "Left to pay: {due}", pt: "Falta pagar: {due}"}
charge_paid: {es: "Pago recibido: {total}", en: "Paid: {total}", pt: "Pago: {total}"}
charge_void: {es: "Se anuló, y no hay nada que pagar.", en: "It was voided, and there is nothing to pay.", pt: "Foi anulada, e não há nada a pagar."}
charge_due_on: {es: "Vencimiento: {day}", en: "Due date: {day}", pt: "Vencimento: {day}"}
charge_pdf: {es: "Ver el PDF", en: "See the PDF", pt: "Ver o PDF"}
balance_charge: {es: "• {ref}: {total}", en: "• {ref}: {total}", pt: "• {ref}: {total}"}
balance_link:
  es: "Puedes pagar tu saldo de {total} aquí:\n{url}"
  vos: "Podés pagar tu saldo de {total} acá:\n{url}"
  usted: "Puede pagar su saldo de {total} aquí:\n{url}"
  en: "You can pay your balance of {total} here:\n{url}"
  pt: "Você pode pagar seu saldo de {total} aqui:\n{url}"
balance_transfer:
  es: "Para pagar tu saldo, transfiere {total} a esta cuenta y envíanos el comprobante:\n{details}"
  vos: "Para pagar tu saldo, transferí {total} a esta cuenta y mandanos el comprobante:\n{details}"
  usted: "Para pagar su saldo, transfiera {total} a esta cuenta y envíenos el comprobante:\n{details}"
  en: "To pay your balance, transfer {total} to this account and send us the receipt:\n{details}"
  pt: "Para pagar seu saldo, transfira {total} para esta conta e envie o comprovante:\n{details}"
balance_refunded:
  es: "Se reintegraron {total} de tu pago."
  usted: "Se reintegraron {total} de su pago."
  en: "{total} of your payment was refunded."
  pt: "Foram reembolsados {total} do seu pagamento."
balance_disputed:
  es: "Tu banco nos retiró {total} de tu pago por un desconocimiento."
  usted: "Su banco nos retiró {total} de su pago por un desconocimiento."
  en: "Your bank took back {total} of your payment after a dispute."
  pt: "Seu banco estornou {total} do seu pagamento após uma contestação."

# Choosing options
options_pick:
  es: "elige {count}."
  vos: "elegí {count}."
  usted: "elija {count}."
  en: "pick {count}."
  pt: "escolha {count}."
options_pick_up_to:
  es: "elige hasta {count}."
  vos: "elegí hasta {count}."
  usted: "elija hasta {count}."
  en: "pick up to {count}."
  pt: "escolha até {count}."
options_pick_any:
  es: "elige lo que quieras."
  vos: "elegí lo que quieras."
  usted: "elija lo que quiera."
  en: "pick any."
  pt: "escolha o que quiser."
options_free: {es: "Sin cargo: {count}, los más baratos.", en: "Free: the cheapest {count}.", pt: "Grátis: {count}, os mais baratos."}
options_dearest: {es: "Se cobra la opción más cara.", en: "You pay for the dearest.", pt: "Cobramos a opção mais cara."}
options_average: {es: "Se cobra el promedio.", en: "You pay their average.", pt: "Cobramos a média."}
options_how_many: {es: "{option}: ¿qué cantidad?", en: "{option}: how many?", pt: "{option}: qual quantidade?"}
options_done: {es: "Listo", en: "That's all", pt: "Pronto"}
options_review:
  es: "Así sale {price} la unidad. ¿Lo agrego, o quieres elegir algo más?"
  vos: "Así sale {price} la unidad. ¿Lo agrego, o querés elegir algo más?"
  usted: "Así sale {price} la unidad. ¿Lo agrego, o quiere elegir algo más?"
  en: "That is {price} each. Shall I add it, or would you like to pick something else?"
  pt: "Assim sai por {price} a unidade. Adiciono, ou quer escolher algo mais?"
options_add: {es: "Agregar al pedido", en: "Add to my order", pt: "Adicionar ao pedido"}
options_write_note: {es: "Aclarar algo", en: "Add a note", pt: "Fazer observação"}
options_note:
  es: "Escribe tu aclaración, en pocas palabras."
  vos: "Escribí tu aclaración, en pocas palabras."
  usted: "Escriba su aclaración, en pocas palabras."
  en: "Type your note, in a few words."
  pt: "Escreva a sua observação, em poucas palavras."
options_no_note: {es: "Sin aclaración", en: "No note", pt: "Sem observação"}
options_start_over: {es: "Elegir de nuevo", en: "Pick again", pt: "Escolher de novo"}
options_leave_it: {es: "No lo quiero", en: "Leave it out", pt: "Não quero"}
options_ran_out:
  es: "No alcanza para prepararlo así. Elige de nuevo."
  vos: "No alcanza para prepararlo así. Elegí de nuevo."
  usted: "No alcanza para prepararlo así. Elija de nuevo."
  en: "There is not enough to make it that way. Please pick again."
  pt: "Não há o suficiente para preparar assim. Escolha de novo."
options_changed:
  es: "Ya no puedo preparar {product} como lo elegiste, así que lo quité."
  usted: "Ya no puedo preparar {product} como lo eligió, así que lo quité."
  en: "I can no longer make {product} as you picked it, so I took it out."
  pt: "Não posso mais preparar {product} como você escolheu, por isso o tirei."

# Times, cash and zones
product_only: {es: "solo {when}", en: "only {when}", pt: "só {when}"}
product_notice: {es: "con {hours} h de anticipación", en: "with {hours} h of notice", pt: "com {hours} h de antecedência"}
quote_minutes: {es: "🕒 En unos {minutes} minutos", en: "🕒 In about {minutes} minutes", pt: "🕒 Em cerca de {minutes} minutos"}
quote_due: {es: "🕒 Hora estimada: {time}", en: "🕒 Expected at {time}", pt: "🕒 Horário previsto: {time}"}
quote_cash: {es: "💵 Pago con {cash}. Vuelto: {change}", en: "💵 Paying with {cash}. Change: {change}", pt: "💵 Pagamento com {cash}. Troco: {change}"}
quote_cash_exact: {es: "💵 Pago justo, con {cash}", en: "💵 Paying exactly {cash}", pt: "💵 Pagamento exato, com {cash}"}
quote_pin: {es: "con ubicación", en: "with a location", pt: "com localização"}
order_due_delivery: {es: "Llegada estimada: {when}.", en: "Expected to arrive: {when}.", pt: "Chegada prevista: {when}."}
order_due_pickup: {es: "Hora estimada de retiro: {when}.", en: "Expected to be ready: {when}.", pt: "Retirada prevista: {when}."}
order_was_due:
  es: "Viene con demora: la hora estimada era {when}."
  en: "It is running late: it was expected at {when}."
  pt: "Está atrasado: o horário previsto era {when}."
order_left_at: {es: "Salió: {when}.", en: "It left: {when}.", pt: "Saiu: {when}."}
order_noted:
  es: "Quedó anotado en tu pedido #{ref}:"
  usted: "Quedó anotado en su pedido #{ref}:"
  en: "It is noted on your order #{ref}:"
  pt: "Ficou anotado no seu pedido #{ref}:"
about_minutes: {es: "unos {minutes} minutos", en: "about {minutes} minutes", pt: "cerca de {minutes} minutos"}
about_distance: {es: "hasta {km} km", en: "up to {km} km", pt: "até {km} km"}
cart_too_far:
  es: "Esa ubicación queda fuera de nuestra zona de entrega."
  en: "That location is outside our delivery area."
  pt: "Essa localização fica fora da nossa área de entrega."
cart_not_now:
  es: "No puedo venderte {product} para ahora."
  usted: "No puedo venderle {product} para ahora."
  en: "I can't sell you {product} for now."
  pt: "Não posso vender {product} para agora."
cart_soonest:
  es: "Puedo tener todo el pedido para el {when}."
  en: "I can have the whole order for {when}."
  pt: "Posso ter o pedido todo para {when}."
cart_for_then: {es: "Para entonces", en: "For then", pt: "Para esse horário"}
cart_without_it: {es: "Quitarlo", en: "Take it out", pt: "Tirar"}
cart_which_cash:
  es: "Son {total}. Si necesitas vuelto, escribe con cuánto pagas."
  vos: "Son {total}. Si necesitás vuelto, escribí con cuánto pagás."
  usted: "Son {total}. Si necesita vuelto, escriba con cuánto paga."
  en: "It is {total}. If you need change, type what you will pay with."
  pt: "São {total}. Se precisar de troco, escreva com quanto vai pagar."
cart_no_change: {es: "No necesito vuelto", en: "No change needed", pt: "Sem troco"}
cart_cash_short: {es: "Con eso no alcanza.", en: "That is not enough.", pt: "Isso não é suficiente."}

# Variants and parcels
product_from: {es: "desde {price}", en: "from {price}", pt: "a partir de {price}"}
order_carrier: {es: "Lo lleva {carrier}.", en: "The carrier is {carrier}.", pt: "A transportadora é {carrier}."}
order_tracking: {es: "Seguimiento: {tracking}", en: "Tracking: {tracking}", pt: "Rastreio: {tracking}"}
payment_deposit:
  es: "Ahora pagas un anticipo de {total}, y quedan {due} para después."
  vos: "Ahora pagás un anticipo de {total}, y quedan {due} para después."
  usted: "Ahora paga un anticipo de {total}, y quedan {due} para después."
  en: "You pay a deposit of {total} now, and {due} is left for later."
  pt: "Você paga agora um sinal de {total}, e ficam {due} para depois."
quote_deposit:
  es: "Anticipo: {total} ahora, y {due} después"
  en: "Deposit: {total} now, and {due} later"
  pt: "Sinal: {total} agora, e {due} depois"
