# What the headers of a file mean. They are compared without case, accents, punctuation or anything in brackets.
#
# `columns` gives each field's headers. A header that ends in * stands for any that begins so.
# A platform is recognised by a header from each entry of its `has`. Its columns are then the only ones read, and where
# a file has two headers of one field, the one that is listed first is used.
products:
  columns:
    sku: [sku, codigo sku, code sku]
    code: [codigo, cod, code, clave, ref, referencia, reference, codigo de producto, codigo producto, cod producto,
           codigo de articulo, codigo articulo, cod articulo, cod art, codigo interno, product code, item code,
           codigo del producto, codigo del articulo, part number, item no, plu]
    id: [id, id producto, id de producto, product id]
    variant_id: [variation id, variant id, numero de variante]
    group: [handle, permalink, item id, numero de publicacion]  # what a product's variants share
    item: [articulo, art, item]
    name: [nombre, name, producto, product, nombre del producto, nombre producto, product name, item name,
           nombre del articulo, nombre de producto]
    title: [title, titulo]
    description: [descripcion, description, detalle, descripcion del producto, product description,
                  descripcion del articulo, item description, desc, concepto]
    long_description: [descripcion larga, long description]
    other_names: [otros nombres, other names, sinonimos, alias, palabras clave, keywords]
    variant_of: [variante de, variant of]
    variant: [variante, variantes, variant, variacion, variaciones, variation, variations]
    trait: [talle, talla, tamano, size, color, colour, sabor, flavor, flavour]  # read if the names need them
    brand: [marca, brand, brand name, fabricante, manufacturer]
    section: [seccion, section]
    department: [rubro, department, departamento]
    category: [categoria, categorias, category, categories, familia, grupo]
    subsection: [subseccion, subsection, subrubro, sub rubro, subcategoria, sub categoria, subcategory, subfamilia]
    barcode: [codigo de barras, codigo de barra, cod barras, cod de barras, barcode, ean, ean13, ean 13, gtin, upc]
    photo: [foto, imagen, imagenes, photo, image, images, photo url, image url, image urls, url imagen, url de imagen]
    step: [step, se vende de a, sold in steps of, paso de venta]
    unit: [unidad, unit, unidad de medida, unidad de venta, presentacion, u m, um, uom]
    minimum: [minimo, minimum, min, cantidad minima, cant minima, cant min, compra minima, pedido minimo,
              minimum quantity, minimal quantity, min quantity, min qty, minimum order, moq]
    stock: [stock, existencia, existencias, inventario, inventory, stock actual, stock disponible, in stock, en stock,
            en inventario, current stock, current stock level, stock level]
    quantity: [quantity, qty, cantidad, cantidad disponible, cantidad en stock, total stock all stores]  # may be the stock
    counted: [track stock, track inventory, inventory tracked, seguir el inventario, controla stock, controlar stock,
              usa inventario]
    unlimited: [stock unlimited, unlimited stock, stock ilimitado]
    by_weight: [sold by weight, vendido por peso, se vende por peso, pesable, a granel, granel, tipo de venta]
    exported_stock: [stock when exported]
    stock_version: [stock version]
    currency: [moneda, currency, currency id]
    in_stock: [hay stock, disponible, disponibilidad, availability, available]
    active: [activo, active, en venta, on sale, publicado, published, visible]
    on_offer: [en oferta]
    for_sale: [available for sale, available for order, disponible para la venta, disponibles para la venta]
    status: [estado, status, online]
    visibility: [visibilidad, visibility]
    discount: [discount amount]
    discount_percent: [discount percent]
    sale_starts: [sale starts, oferta desde, discount from, special price from date]
    sale_ends: [sale ends, oferta hasta, discount to, special price to date]
  platforms:
    WooCommerce:
      has: [[type, tipo], [regular price, precio normal], [published, publicado, parent, superior]]
      columns:
        id: [id]
        row_type: [type, tipo]
        parent: [parent, superior]
        sku: [sku]
        barcode: [gtin upc ean*]
        name: [name, nombre]
        active: [published, publicado]
        visibility: [visibility in catalog*, visibilidad en el catalogo]
        description: [short description, descripcion corta]
        long_description: [description, descripcion]
        sale_starts: [date sale price starts, dia en que empieza el precio rebajado]
        sale_ends: [date sale price ends, dia en que termina el precio rebajado]
        in_stock: [in stock, en inventario, existencias, en stock]
        stock: [stock, inventario]
        sale_price: [sale price, precio rebajado]
        price: [regular price, precio normal]
        category: [categories, categorias]
        photo: [images, imagenes]
        brand: [brands, marcas]
        option1: [attribute 1 value, valor del atributo 1]
        option2: [attribute 2 value, valor del atributo 2]
        option3: [attribute 3 value, valor del atributo 3]
    Shopify:
      has: [[handle, url handle], [title]]
      columns:
        group: [handle, url handle]
        name: [title]
        description: [body, description]
        brand: [vendor]
        section: [type]
        category: [product category]
        active: [published, published on online store]
        status: [status]
        option1: [option1 value]
        option2: [option2 value]
        option3: [option3 value]
        sku: [variant sku, sku]
        tracked: [variant inventory tracker, inventory tracker]
        stock: [variant inventory qty, inventory quantity]
        price: [variant price, price]
        barcode: [variant barcode, variant barcodes, barcode, barcodes]
        photo: [variant image, variant image url]
        main_photo: [image src, product image url]
    Tiendanube:
      has: [[identificador de url]]
      columns:
        group: [identificador de url]
        name: [nombre]
        category: [categorias]
        option1: [valor de propiedad 1]
        option2: [valor de propiedad 2]
        option3: [valor de propiedad 3]
        price: [precio]
        sale_price: [precio promocional]
        stock: [stock]
        sku: [sku]
        barcode: [codigo de barras]
        active: [mostrar en tienda]
        description: [descripcion]
        brand: [marca]
    Wix:
      has: [[fieldtype]]
      photos_at: https://static.wixstatic.com/media/
      columns:
        group: [handleid, handle]
        row_type: [fieldtype]
        name: [name]
        description: [description, plaindescription]
        photo: [productimageurl, media]
        category: [collection]
        sku: [sku]
        barcode: [barcode]
        price: [price]
        surcharge: [surcharge]
        active: [visible]
        discount_mode: [discountmode]
        discount: [discountvalue]
        stock: [inventory]
        brand: [brand]
        option1: [productoptiondescription1, productoptionchoices1]
        option2: [productoptiondescription2, productoptionchoices2]
        option3: [productoptiondescription3, productoptionchoices3]
        option4: [productoptiondescription4, productoptionchoices4]
    Square:
      has: [[item name, nombre del articulo], [variation name, nombre de la variacion, nombre de la variante]]
      columns:
        id: [token]
        name: [item name, nombre del articulo]
        option1: [variation name, nombre de la variacion, nombre de la variante]
        sku: [sku]
        description: [description, descripcion]
        category: [categories, category, reporting category, categorias, categoria]
        barcode: [gtin]
        price: [price, precio]
        sale_price: [online sale price]
        archived: [archived, archivado]
        active: [sellable]
        visibility: [square online item visibility, visibility]
        stock: [current quantity*, cantidad actual*]
    Odoo:
      has: [[sales price, precio de venta, list price, lst price],
            [internal reference, referencia interna, default code, external id, id externo]]
      columns:
        id: [external id, id externo, id]
        name: [name, nombre, display name, nombre mostrado]
        sku: [internal reference, referencia interna, default code]
        barcode: [barcode, codigo de barras]
        price: [sales price, precio de venta, list price, lst price]
        description: [sales description, descripcion de venta*, description sale]
        category: [product category, categoria del producto, categoria de producto, categ id]
        stock: [quantity on hand, cantidad a mano, cantidad a la mano, cantidad disponible, qty available]
        unit: [unit of measure, unidad de medida, unit, unidad, uom id]
        active: [can be sold, puede ser vendido, se puede vender, sale ok]
        status: [active, activo]
        option1: [variant values, valores de las variantes, valores de variante]
    Meta:
      has: [[id], [title], [availability]]
      columns:
        sku: [id]
        family: [item group id]
        name: [title]
        description: [description]
        in_stock: [availability]
        stock: [quantity to sell on facebook, inventory]
        price: [price]
        sale_price: [sale price]
        sale_dates: [sale price effective date]
        photo: [image link]
        brand: [brand]
        category: [product type, google product category, fb product category]
        barcode: [gtin]
        status: [status]
        visibility: [visibility]
        option1: [color]
        option2: [size]
        option3: [pattern]

clients:
  columns:
    phone: [telefono, tel, phone, telephone, phone number, numero de telefono]
    mobile: [celular, cel, movil, mobile, cell]
    whatsapp: [whatsapp, numero de whatsapp, whatsapp number]
    name: [nombre, name, contacto, contact, cliente, client, customer, nombre y apellido, nombre completo, full name,
           first name]
    surname: [apellido, apellidos, surname, last name]
    company: [empresa, company, razon social, negocio, comercio, business]
    email: [email, e mail, mail, correo, correo electronico]
    tax_id: [cuit, rut, ruc, rfc, nit, nif, cif, tax id, vat, identificacion fiscal]
    delivery_address: [direccion, domicilio, address, direccion de entrega, delivery address]
    category: [categoria, category, lista, lista de precios, price list, tipo de cliente]
    balance: [saldo, saldo actual, deuda, balance, current balance]
    opening: [saldo inicial, saldo anterior, opening balance]
    consent: [acepta ofertas, acepta promociones, acepta publicidad, acepta marketing, consentimiento, accepts offers,
              accepts whatsapp marketing, marketing consent, consent, opt in]
  platforms:
    Google Contacts:
      has: [[phone 1 value]]
      columns:
        name: [first name, given name, name]
        middle_name: [middle name, additional name]
        surname: [last name, family name]
        company: [organization name, organization 1 name]
        email: [e mail 1 value]
        mobile: [phone 1 value]
        phone: [phone 2 value]
        delivery_address: [address 1 formatted]
    Odoo:
      has: [[phone, mobile, telefono, movil, celular],
            [display name, complete name, nombre mostrado, nombre para mostrar, is a company, is company, company type,
             es una empresa, es una compania, related company, activities, actividades, external id, id externo]]
      columns:
        name: [name, nombre, display name, complete name, nombre mostrado, nombre para mostrar, nombre completo]
        company: [related company, company name, empresa relacionada, compania relacionada, parent id]
        mobile: [mobile, movil, celular]
        phone: [phone, telefono]
        email: [email, correo electronico]
        tax_id: [tax id, vat, nif, numero de identificacion*]
        delivery_address: [street, calle]
        city: [city, ciudad]

charges:
  columns:
    phone: [telefono, tel, celular, cel, movil, whatsapp, phone, telephone, mobile, phone number, customer phone]
    email: [email, e mail, mail, correo, correo electronico, customer email, emailaddress, email address]
    name: [nombre, name, cliente, client, customer, customer name, contactname, razon social]
    number: [factura, numero, nro, no, numero de factura, nro factura, nro de factura, comprobante, folio, number, invoice,
             invoice number, invoice no, invoicenumber]
    reference: [referencia, ref, reference]
    concept: [concepto, detalle, descripcion, concept, description, memo]
    amount: [importe, monto, amount]
    total: [total, importe total, monto total, total amount]
    due: [saldo, pendiente, importe pendiente, saldo pendiente, balance, balance due, amount due, open balance,
          invoiceamountdue, amount remaining]
    due_on: [vencimiento, vence, vto, fecha de vencimiento, fecha vencimiento, due, due date, due on, duedate]
    currency: [moneda, divisa, currency]
    status: [estado, situacion, status]
    paid: [pagada, pagado, cobrada, cobrado, paid]
  platforms: {}

options:
  columns:
    group: [grupo, grupo de opciones, nombre del grupo, modificador, group, option group, group name, modifier,
            modifier group, modifier set]
    skus: [productos, aplica a, para los productos, products, applies to, skus]
    section: [seccion, rubro, categoria, section, category]
    least: [minimo, min, least, minimum, fewest picks]
    most: [maximo, max, most, maximum, most picks]
    repeats: [repite, repetir, se repite, se puede repetir, permite repetir, repeats, allow repeats]
    free: [gratis, sin cargo, incluidos, free, free picks]
    pricing: [cobro, se cobra, como se cobra, pricing, how it is charged]
    name: [opcion, nombre, nombre de la opcion, option, name, option name]
    code: [codigo, codigo de la opcion, code, option code]
    price: [precio, precio extra, precio adicional, adicional, recargo, price, option price, extra price]
    sku: [sku, producto, equivale a, product, stands for]
  platforms: {}

# What cells say, in lower case and with no accents.
words:
  "yes": [si, s, "yes", y, "true", verdadero, "1", x, active, activo, published, visible, catalog, search, unlisted,
          unavailable, in stock, instock, in_stock, en stock, disponible, hay, available for order, preorder, backorder,
          activa, publicado, habilitado, enabled, both, available]
  "no": ["no", n, "false", falso, "0", "-1", "2", draft, borrador, archived, private, hidden, oculto, staging, out of stock,
         outofstock, out_of_stock, sin stock, agotado, no disponible, discontinued, inactive, inactivo, inactiva,
         pausado, pausada, paused, deshabilitado, disabled, none]
  agrees: [si, s, "yes", y, "true", verdadero, "1", x, acepta, ok]
  refuses: ["no", n, "false", falso, "0"]
  is_owed: [pendiente, impaga, impago, vencida, vencido, emitida, emitido, abierta, enviada, parcial, por cobrar, por pagar,
            no pagada, sin pagar, unpaid, open, due, overdue, past due, sent, pending, outstanding, partial,
            partially paid, awaiting payment, authorised]
  is_not_owed: [pagada, pagado, cobrada, cobrado, saldada, cancelada, cancelado, anulada, anulado, borrador, incobrable,
                paid, closed, void, voided, cancelled, canceled, deleted, draft, uncollectible]
  not_given: ["", "-", —]
  stock_not_counted: [parent, infinito, ilimitado, unlimited, ∞]
  stock_not_said: [n/a]
  no_price: [variable, consultar]
  by_weight: [peso, por peso, granel, a granel, weight]
  by_unit: [unidad, por unidad, pieza, paquete, kit, unit]
  # The first word of a cell that explains its column, or names it again.
  help: [obligatorio, opcional, requerido, required, optional, ej, ejemplo, example, precio, price, codigo, code, sku,
         cantidad, stock, quantity, estado, status]
  # In a file with one of these headers, "Wholesale price" is what the shop paid.
  beside_a_wholesale_cost: [tax rules id, price tax included, price tax excluded]
  not_an_option: [default title, regular, normal, "-", —]
  not_a_section: [all, todo, todos, saleable, se puede vender, uncategorized, sin categorizar, all products]
  not_a_unit: [units, unidades]
  parent_rows: [variable, grouped]
  plain_rows: [simple, product, external]
  image_rows: [media]
  totals: [total, totales, totals, subtotal, total general]
  free: [gratis, sin cargo, incluido, free, included]
  priced_add: [add, suma, sumar, se suma]
  priced_dearest: [dearest, mas caro, mas cara, el mas caro, la mas cara, mayor]
  priced_average: [average, promedio]
