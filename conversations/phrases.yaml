good_morning: {es: "¡Buenos días!", en: "Good morning!"}
good_afternoon: {es: "¡Buenas tardes!", en: "Good afternoon!"}
good_evening: {es: "¡Buenas noches!", en: "Good evening!"}
main_menu:
  es: "{greeting} Soy el asistente de {business}. Elige una opción o escríbeme tu consulta."
  en: "{greeting} I'm the assistant at {business}. Pick an option, or just type your question."
our_business: {es: "este negocio", en: "this business"}
menu_products: {es: "Ver precios", en: "See prices"}
menu_orders: {es: "Mis pedidos", en: "My orders"}
menu_tickets: {es: "Mis consultas", en: "My requests"}
menu_person: {es: "Hablar con alguien", en: "Talk to a person"}
list_button: {es: "Ver opciones", en: "See options"}
list_item: {es: "Opción {number}", en: "Option {number}"}
pick_one: {es: "Elige una opción:", en: "Pick an option:"}
answer_with_number: {es: "Responde con el número de la opción.", en: "Reply with the option's number."}
stale_option:
  es: "Esa opción es de un mensaje anterior y ya no está vigente. Cuéntame qué necesitas y lo vemos de nuevo."
  en: "That option is from an earlier message and no longer applies. Tell me what you need and we'll start again."
thanks: {es: "¡De nada! Aquí estamos para lo que necesites.", en: "You're welcome! We're here whenever you need us."}
acknowledged: {es: "👍 Aquí estamos para lo que necesites.", en: "👍 We're here whenever you need us."}
opted_out:
  es: "Listo, no te enviaremos más mensajes salvo que nos escribas. Para volver a recibirlos, envía ALTA."
  en: "Done. We won't message you again unless you write to us. To hear from us again, send START."
opted_in:
  es: "Listo, volverás a recibir nuestros mensajes. Para dejar de recibirlos, envía BAJA."
  en: "Done. You'll get our messages again. To stop them, send STOP."
unreadable_audio:
  es: "No puedo escuchar ese audio. ¿Me lo escribes, por favor?"
  en: "I can't listen to that voice note. Could you type it, please?"
unreadable:
  es: "No pude abrir lo que enviaste. ¿Me cuentas por escrito qué necesitas?"
  en: "I couldn't open what you sent. Could you type what you need?"
apology: {es: "Disculpa, no pude resolver esto por mi cuenta.", en: "Sorry, I couldn't sort this out myself."}
without_model: {es: "_Respuesta automática, sin IA._", en: "_Automatic reply, without AI._"}
passage_found: {es: "Esto es lo que encontré en «{title}»:", en: "This is what I found in “{title}”:"}
nothing_found:
  es: "No encontré información sobre eso. Prueba con otras palabras o elige una opción."
  en: "I found nothing about that. Try other words, or pick an option."
person_if_needed: {es: "Si no es lo que buscabas, puedo llamar a alguien.", en: "If that isn't it, I can call someone."}
tickets_open: {es: "Estas son tus consultas abiertas:", en: "These are your open requests:"}
tickets_none: {es: "No tienes consultas abiertas.", en: "You have no open requests."}
