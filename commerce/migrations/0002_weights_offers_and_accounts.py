from decimal import Decimal

import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import commerce.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("commerce", "0001_initial"),
        ("conversations", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Account",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("currency", models.CharField(max_length=3, verbose_name="currency")),
                (
                    "opening",
                    models.DecimalField(
                        decimal_places=2,
                        default=0,
                        help_text="What they owed before their first order here. Negative if it was in their favour.",
                        max_digits=20,
                        verbose_name="opening balance",
                    ),
                ),
                ("opening_date", models.DateField(default=django.utils.timezone.localdate, verbose_name="owed since")),
                ("balance", models.DecimalField(decimal_places=2, default=0, max_digits=20, verbose_name="balance")),
                ("owing_since", models.DateField(null=True, verbose_name="owes since")),
            ],
            options={
                "verbose_name": "account",
                "verbose_name_plural": "accounts",
                "default_permissions": ("view", "add", "change"),
            },
        ),
        migrations.CreateModel(
            name="OrderChange",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("amended", "Changed by the customer"),
                            ("corrected", "Corrected"),
                            ("moved", "Status changed"),
                        ],
                        max_length=10,
                    ),
                ),
                ("author", models.CharField(blank=True, max_length=150)),
                ("before", models.TextField()),
                ("after", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["id"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="OrderLine",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("sku", models.CharField(max_length=64)),
                ("name", models.CharField(max_length=200)),
                ("brand", models.CharField(blank=True, max_length=100)),
                ("section", models.CharField(blank=True, max_length=100)),
                ("unit", models.CharField(blank=True, max_length=60)),
                (
                    "quantity",
                    commerce.models.fields.QuantityField(
                        decimal_places=3,
                        max_digits=13,
                        validators=[django.core.validators.MinValueValidator(Decimal("0.001"))],
                    ),
                ),
                ("unit_price", models.DecimalField(decimal_places=2, max_digits=20, verbose_name="price")),
                ("own_price", models.BooleanField(default=False)),
                ("total", models.DecimalField(decimal_places=2, max_digits=20, verbose_name="total")),
                ("took_stock", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["id"],
                "abstract": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="PaymentMethod",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "category_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="only for",
                    ),
                ),
                ("code", models.SlugField(max_length=40, unique=True, verbose_name="code")),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                (
                    "percent",
                    models.DecimalField(
                        decimal_places=2,
                        default=0,
                        help_text="-10 is 10% off. It applies to the goods, after offers, and not to delivery.",
                        max_digits=5,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("-100")),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="surcharge or discount (%)",
                    ),
                ),
                (
                    "timing",
                    models.CharField(
                        choices=[
                            ("upfront", "In advance, by link or transfer"),
                            ("on_delivery", "On delivery or pickup"),
                            ("on_account", "On account"),
                        ],
                        default="upfront",
                        max_length=12,
                        verbose_name="when it is paid",
                    ),
                ),
                ("pickup_only", models.BooleanField(default=False, verbose_name="only for pickup")),
                ("sample", models.BooleanField(default=False, editable=False)),
            ],
            options={
                "verbose_name": "payment method",
                "verbose_name_plural": "payment methods",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Promotion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "category_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="only for",
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        help_text="Customers see it beside what they save.", max_length=100, verbose_name="name"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("percent", "A percentage off"),
                            ("multibuy", "Buy some, pay for fewer"),
                            ("bundle", "A bundle at a fixed price"),
                        ],
                        default="percent",
                        max_length=10,
                        verbose_name="kind",
                    ),
                ),
                (
                    "percent",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        max_digits=5,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(Decimal("0.01")),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="discount (%)",
                    ),
                ),
                (
                    "from_quantity",
                    commerce.models.fields.QuantityField(
                        blank=True,
                        decimal_places=3,
                        help_text="All the products of the offer count together.",
                        max_digits=13,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(Decimal("0.001"))],
                        verbose_name="from quantity",
                    ),
                ),
                (
                    "buy",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(2)],
                        verbose_name="buy",
                    ),
                ),
                (
                    "pay",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="pay for",
                    ),
                ),
                (
                    "price",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        max_digits=12,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(Decimal("0.01"))],
                        verbose_name="bundle's price",
                    ),
                ),
                ("section", models.CharField(blank=True, max_length=100, verbose_name="on the whole section")),
                ("whole_order", models.BooleanField(default=False, verbose_name="on the whole order")),
                ("starts", models.DateField(blank=True, null=True, verbose_name="first day")),
                ("ends", models.DateField(blank=True, null=True, verbose_name="last day")),
                ("active", models.BooleanField(default=True, verbose_name="active")),
                ("sample", models.BooleanField(default=False, editable=False)),
            ],
            options={
                "verbose_name": "offer",
                "verbose_name_plural": "offers",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="PromotionItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "quantity",
                    commerce.models.fields.QuantityField(
                        decimal_places=3,
                        default=1,
                        max_digits=13,
                        validators=[django.core.validators.MinValueValidator(Decimal("0.001"))],
                        verbose_name="quantity in a bundle",
                    ),
                ),
            ],
            options={
                "verbose_name": "product",
                "verbose_name_plural": "products",
                "ordering": ["id"],
            },
        ),
        migrations.AlterModelOptions(
            name="order",
            options={
                "default_permissions": ("view", "add", "change"),
                "ordering": ["-ref"],
                "verbose_name": "order",
                "verbose_name_plural": "orders",
            },
        ),
        migrations.AlterModelOptions(
            name="payment",
            options={
                "default_permissions": ("view", "add", "change"),
                "verbose_name": "payment",
                "verbose_name_plural": "payments",
            },
        ),
        migrations.AlterModelOptions(
            name="quote",
            options={"default_permissions": ("view", "add"), "verbose_name": "quote", "verbose_name_plural": "quotes"},
        ),
        migrations.AddField(
            model_name="deliveryoption",
            name="cutoff",
            field=models.TimeField(
                blank=True,
                help_text="An order confirmed later counts as the next day's.",
                null=True,
                verbose_name="cut-off time",
            ),
        ),
        migrations.AddField(
            model_name="deliveryoption",
            name="days",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.CharField(
                    choices=[
                        ("monday", "Monday"),
                        ("tuesday", "Tuesday"),
                        ("wednesday", "Wednesday"),
                        ("thursday", "Thursday"),
                        ("friday", "Friday"),
                        ("saturday", "Saturday"),
                        ("sunday", "Sunday"),
                    ],
                    max_length=9,
                ),
                blank=True,
                default=list,
                size=None,
                verbose_name="days",
            ),
        ),
        migrations.AddField(
            model_name="deliveryoption",
            name="minimum",
            field=models.DecimalField(
                blank=True,
                decimal_places=2,
                help_text="Of the goods, after offers.",
                max_digits=12,
                null=True,
                validators=[django.core.validators.MinValueValidator(Decimal("0"))],
                verbose_name="minimum order",
            ),
        ),
        migrations.AddField(
            model_name="deliveryoption",
            name="notice_days",
            field=models.PositiveSmallIntegerField(
                default=0,
                help_text="0 delivers on the day of the order, and 1 from the day after.",
                validators=[django.core.validators.MaxValueValidator(60)],
                verbose_name="days of notice",
            ),
        ),
        migrations.AddField(
            model_name="deliveryoption",
            name="places",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.CharField(max_length=60), blank=True, default=list, size=200, verbose_name="places"
            ),
        ),
        migrations.AddField(
            model_name="deliveryoption",
            name="slots",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.CharField(max_length=60), blank=True, default=list, size=24, verbose_name="time slots"
            ),
        ),
        migrations.AddField(
            model_name="line",
            name="brand",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="line",
            name="own_price",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="line",
            name="section",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="line",
            name="unit",
            field=models.CharField(blank=True, max_length=60),
        ),
        migrations.AddField(
            model_name="order",
            name="address",
            field=models.CharField(blank=True, max_length=300, verbose_name="delivery address"),
        ),
        migrations.AddField(
            model_name="order",
            name="amount_paid",
            field=models.DecimalField(decimal_places=2, default=0, max_digits=20, verbose_name="paid"),
        ),
        migrations.AddField(
            model_name="order",
            name="currency",
            field=models.CharField(default="", max_length=3, verbose_name="currency"),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="order",
            name="delivery_code",
            field=models.CharField(default="", max_length=40),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="order",
            name="delivery_date",
            field=models.DateField(blank=True, null=True, verbose_name="date"),
        ),
        migrations.AddField(
            model_name="order",
            name="delivery_name",
            field=models.CharField(default="", max_length=100, verbose_name="delivery"),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="order",
            name="delivery_price",
            field=models.DecimalField(decimal_places=2, default=0, max_digits=20, verbose_name="delivery price"),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="order",
            name="delivery_slot",
            field=models.CharField(blank=True, max_length=60, verbose_name="time slot"),
        ),
        migrations.AddField(
            model_name="order",
            name="is_pickup",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="order",
            name="note",
            field=models.CharField(blank=True, max_length=500, verbose_name="customer's note"),
        ),
        migrations.AddField(
            model_name="order",
            name="payment_adjustment",
            field=models.DecimalField(decimal_places=2, default=0, max_digits=20),
        ),
        migrations.AddField(
            model_name="order",
            name="payment_code",
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name="order",
            name="payment_name",
            field=models.CharField(blank=True, max_length=100, verbose_name="payment method"),
        ),
        migrations.AddField(
            model_name="order",
            name="payment_percent",
            field=models.DecimalField(decimal_places=2, default=0, max_digits=5),
        ),
        migrations.AddField(
            model_name="order",
            name="payment_timing",
            field=models.CharField(
                choices=[
                    ("upfront", "In advance, by link or transfer"),
                    ("on_delivery", "On delivery or pickup"),
                    ("on_account", "On account"),
                ],
                default="upfront",
                max_length=12,
            ),
        ),
        migrations.AddField(
            model_name="order",
            name="stored_offers",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="order",
            name="stored_savings",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="order",
            name="total",
            field=models.DecimalField(decimal_places=2, default=0, max_digits=20, verbose_name="total"),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="order",
            name="version",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="payment",
            name="in_balance",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="payment",
            name="note",
            field=models.CharField(blank=True, max_length=200, verbose_name="note"),
        ),
        migrations.AddField(
            model_name="payment",
            name="recorded_by",
            field=models.CharField(blank=True, max_length=150, verbose_name="recorded by"),
        ),
        migrations.AddField(
            model_name="payment",
            name="undone_by",
            field=models.CharField(blank=True, max_length=150, verbose_name="undone by"),
        ),
        migrations.AddField(
            model_name="product",
            name="section",
            field=models.CharField(blank=True, max_length=100, verbose_name="section"),
        ),
        migrations.AddField(
            model_name="product",
            name="step",
            field=commerce.models.fields.QuantityField(
                blank=True,
                decimal_places=3,
                default=1,
                help_text="1 for whole units. Empty: any fraction if the unit is kg, l or m, and whole units if not.",
                max_digits=13,
                validators=[django.core.validators.MinValueValidator(Decimal("0.001"))],
                verbose_name="sold in steps of",
            ),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="quote",
            name="amends",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="amendments", to="commerce.order"
            ),
        ),
        migrations.AddField(
            model_name="quote",
            name="amends_version",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="quote",
            name="delivery_date",
            field=models.DateField(blank=True, null=True, verbose_name="date"),
        ),
        migrations.AddField(
            model_name="quote",
            name="delivery_slot",
            field=models.CharField(blank=True, max_length=60, verbose_name="time slot"),
        ),
        migrations.AddField(
            model_name="quote",
            name="idempotency_key",
            field=models.CharField(blank=True, max_length=255),
        ),
        migrations.AddField(
            model_name="quote",
            name="is_pickup",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="quote",
            name="note",
            field=models.CharField(blank=True, max_length=500, verbose_name="customer's note"),
        ),
        migrations.AddField(
            model_name="quote",
            name="payment_adjustment",
            field=models.DecimalField(decimal_places=2, default=0, max_digits=20),
        ),
        migrations.AddField(
            model_name="quote",
            name="payment_code",
            field=models.CharField(blank=True, max_length=40),
        ),
        migrations.AddField(
            model_name="quote",
            name="payment_name",
            field=models.CharField(blank=True, max_length=100, verbose_name="payment method"),
        ),
        migrations.AddField(
            model_name="quote",
            name="payment_percent",
            field=models.DecimalField(decimal_places=2, default=0, max_digits=5),
        ),
        migrations.AddField(
            model_name="quote",
            name="payment_timing",
            field=models.CharField(
                choices=[
                    ("upfront", "In advance, by link or transfer"),
                    ("on_delivery", "On delivery or pickup"),
                    ("on_account", "On account"),
                ],
                default="upfront",
                max_length=12,
            ),
        ),
        migrations.AddField(
            model_name="quote",
            name="stored_offers",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="quote",
            name="stored_savings",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="quote",
            name="user",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
                verbose_name="made by",
            ),
        ),
        migrations.AlterField(
            model_name="line",
            name="quantity",
            field=commerce.models.fields.QuantityField(
                decimal_places=3, max_digits=13, validators=[django.core.validators.MinValueValidator(Decimal("0.001"))]
            ),
        ),
        migrations.AlterField(
            model_name="payment",
            name="amount",
            field=models.DecimalField(decimal_places=2, max_digits=20, verbose_name="amount"),
        ),
        migrations.AlterField(
            model_name="payment",
            name="order",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="payments",
                to="commerce.order",
                verbose_name="order",
            ),
        ),
        migrations.AlterField(
            model_name="payment",
            name="provider",
            field=models.CharField(
                choices=[
                    ("transfer", "Bank transfer"),
                    ("mercadopago", "Mercado Pago"),
                    ("stripe", "Stripe"),
                    ("staff", "Recorded by staff"),
                ],
                max_length=12,
                verbose_name="payments by",
            ),
        ),
        migrations.AlterField(
            model_name="payment",
            name="status",
            field=models.CharField(
                choices=[
                    ("pending", "Pending"),
                    ("paid", "Paid"),
                    ("expired", "Expired"),
                    ("mismatch", "Does not match the order"),
                    ("closing", "Its link is being closed"),
                    ("closed", "Its link was closed"),
                    ("undone", "Undone"),
                ],
                default="pending",
                max_length=10,
                verbose_name="status",
            ),
        ),
        migrations.AlterField(
            model_name="product",
            name="minimum",
            field=commerce.models.fields.QuantityField(
                blank=True,
                decimal_places=3,
                help_text="Empty: one step.",
                max_digits=13,
                validators=[django.core.validators.MinValueValidator(Decimal("0.001"))],
                verbose_name="minimum quantity",
            ),
        ),
        migrations.AlterField(
            model_name="product",
            name="stock",
            field=commerce.models.fields.QuantityField(
                blank=True,
                decimal_places=3,
                help_text="Empty: not tracked.",
                max_digits=13,
                null=True,
                validators=[django.core.validators.MinValueValidator(0)],
                verbose_name="stock",
            ),
        ),
        migrations.AddConstraint(
            model_name="product",
            constraint=models.CheckConstraint(condition=models.Q(("stock__gte", 0)), name="stock_is_never_negative"),
        ),
        migrations.AddField(
            model_name="account",
            name="client",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="accounts",
                to="conversations.client",
                verbose_name="client",
            ),
        ),
        migrations.AddField(
            model_name="payment",
            name="account",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="payments",
                to="commerce.account",
                verbose_name="client",
            ),
        ),
        migrations.AddField(
            model_name="orderchange",
            name="order",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="changes", to="commerce.order"
            ),
        ),
        migrations.AddField(
            model_name="orderline",
            name="order",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="lines", to="commerce.order"
            ),
        ),
        migrations.AddField(
            model_name="orderline",
            name="product",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="commerce.product"
            ),
        ),
        migrations.AddField(
            model_name="promotionitem",
            name="product",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="commerce.product",
                verbose_name="product",
            ),
        ),
        migrations.AddField(
            model_name="promotionitem",
            name="promotion",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="items", to="commerce.promotion"
            ),
        ),
        migrations.AddConstraint(
            model_name="account",
            constraint=models.UniqueConstraint(fields=("client", "currency"), name="one_account_a_currency"),
        ),
    ]
