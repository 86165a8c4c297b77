# What customers call things that catalogues name otherwise. Staff add their own under Synonyms.
# A word that means different goods in different countries, such as manteca, does not belong here.
same:
  - crema dental, dentífrico, pasta dental, pasta de dientes
  - cepillo dental, cepillo de dientes
  - acondicionador, crema de enjuague
  - máquina de afeitar, afeitadora, rasuradora, rastrillo de afeitar
  - toallas femeninas, toallas higiénicas, toallas sanitarias, compresas
  - papel higiénico, papel de baño, papel sanitario
  - rollo de cocina, papel de cocina, servitoallas
  - residuos, basura
  - lavandina, lejía, cloro
  - lavavajillas, lavaplatos, lavatrastes
  - fósforos, cerillos, cerillas
  - alimento para perros, comida para perros, croquetas para perros, pienso para perros
  - alimento para gatos, comida para gatos, croquetas para gatos, pienso para gatos
  - gaseosa, refresco
  - cerveza, birra, chela
  - jugo, zumo
  - edulcorante, endulzante
  - sin azúcar, zero
  - sin tacc, sin gluten
  - descremada, desnatada
  - sin lactosa, deslactosada
  - queso rallado, queso de rallar
  - dulce de leche, arequipe
  - carne picada, carne molida
  - pan de molde, pan lactal, pan de caja
  - tapas de tarta, pascualina
  - maicena, almidón de maíz, fécula de maíz
  - kétchup, cátsup
  - papa, patata
  - batata, camote, boniato
  - tomate, jitomate
  - choclo, elote
  - arvejas, guisantes, chícharos
  - porotos, frijoles, alubias
  - palta, aguacate
  - frutilla, fresa
  - durazno, melocotón
  - ananá, piña
  - banana, plátano
  - pomelo, toronja
  - maní, cacahuate, cacahuete
  - remera, camiseta, playera
  - pollera, falda
# A word, and the kinds of it that a name gives in its place. A search for one kind does not find the others.
kinds:
  blanco: chardonnay, torrontés, sauvignon blanc, chenin, semillón, viognier, verdejo, albariño, riesling
  tinto: malbec, cabernet, merlot, syrah, bonarda, tannat, tempranillo, pinot noir, carmenere
  cerveza negra: cerveza stout, cerveza porter, cerveza bock
  espumante: champagne, champán, cava, brut
  fideos: spaghetti, tallarines, tirabuzones, mostacholes, macarrones
