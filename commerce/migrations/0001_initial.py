import uuid
from decimal import Decimal

import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("conversations", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="DeliveryOption",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.SlugField(max_length=40, unique=True, verbose_name="code")),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                (
                    "price",
                    models.DecimalField(
                        decimal_places=2,
                        default=0,
                        max_digits=12,
                        validators=[django.core.validators.MinValueValidator(Decimal("0"))],
                        verbose_name="price",
                    ),
                ),
                (
                    "free_from",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        max_digits=12,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(Decimal("0.01"))],
                        verbose_name="free from",
                    ),
                ),
                ("needs_address", models.BooleanField(default=True, verbose_name="needs an address")),
                ("sample", models.BooleanField(default=False, editable=False)),
            ],
            options={
                "verbose_name": "delivery option",
                "verbose_name_plural": "delivery options",
                "ordering": ["price", "id"],
            },
        ),
        migrations.CreateModel(
            name="Product",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("sku", models.CharField(max_length=64, verbose_name="SKU")),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                ("brand", models.CharField(blank=True, max_length=100, verbose_name="brand")),
                ("unit", models.CharField(blank=True, max_length=60, verbose_name="unit")),
                (
                    "price",
                    models.DecimalField(
                        decimal_places=2,
                        max_digits=12,
                        validators=[django.core.validators.MinValueValidator(Decimal("0.01"))],
                        verbose_name="price",
                    ),
                ),
                (
                    "minimum",
                    models.PositiveIntegerField(
                        default=1,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="minimum quantity",
                    ),
                ),
                (
                    "stock",
                    models.PositiveIntegerField(
                        blank=True, help_text="Empty: not tracked.", null=True, verbose_name="stock"
                    ),
                ),
                ("active", models.BooleanField(default=True, verbose_name="on sale")),
                ("sample", models.BooleanField(default=False, editable=False)),
                ("updated_at", models.DateTimeField(auto_now=True)),
            ],
            options={
                "verbose_name": "product",
                "verbose_name_plural": "products",
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Upper("sku"),
                        name="sku_in_any_case",
                        violation_error_message="Another product has this SKU.",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Quote",
            fields=[
                ("ref", models.AutoField(primary_key=True, serialize=False, verbose_name="number")),
                (
                    "status",
                    models.CharField(
                        choices=[("open", "Open"), ("confirmed", "Confirmed"), ("void", "Replaced")],
                        default="open",
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                ("delivery_code", models.CharField(max_length=40)),
                ("delivery_name", models.CharField(max_length=100, verbose_name="delivery")),
                ("delivery_price", models.DecimalField(decimal_places=2, max_digits=20, verbose_name="delivery price")),
                ("address", models.CharField(blank=True, max_length=300, verbose_name="delivery address")),
                ("total", models.DecimalField(decimal_places=2, max_digits=20, verbose_name="total")),
                ("currency", models.CharField(max_length=3, verbose_name="currency")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="created")),
                ("expires_at", models.DateTimeField(verbose_name="valid until")),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="quotes",
                        to="conversations.conversation",
                        verbose_name="client",
                    ),
                ),
            ],
            options={
                "verbose_name": "quote",
                "verbose_name_plural": "quotes",
                "default_permissions": ("view",),
            },
        ),
        migrations.CreateModel(
            name="Order",
            fields=[
                ("ref", models.AutoField(primary_key=True, serialize=False, verbose_name="number")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("new", "New"),
                            ("preparing", "Being prepared"),
                            ("ready", "Ready for pickup"),
                            ("shipped", "On its way"),
                            ("delivered", "Delivered"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="new",
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="created")),
                ("paid_at", models.DateTimeField(null=True, verbose_name="paid")),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="orders",
                        to="conversations.conversation",
                        verbose_name="client",
                    ),
                ),
                (
                    "quote",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="order", to="commerce.quote"
                    ),
                ),
            ],
            options={
                "verbose_name": "order",
                "verbose_name_plural": "orders",
                "ordering": ["-ref"],
                "default_permissions": ("view", "change"),
            },
        ),
        migrations.CreateModel(
            name="Line",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("sku", models.CharField(max_length=64)),
                ("name", models.CharField(max_length=200)),
                ("quantity", models.PositiveIntegerField()),
                ("unit_price", models.DecimalField(decimal_places=2, max_digits=20, verbose_name="price")),
                ("total", models.DecimalField(decimal_places=2, max_digits=20, verbose_name="total")),
                ("took_stock", models.BooleanField(default=False)),
                (
                    "product",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="commerce.product"
                    ),
                ),
                (
                    "quote",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="lines", to="commerce.quote"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Shop",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "quote_hours",
                    models.PositiveIntegerField(
                        default=24,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(2160),
                        ],
                        verbose_name="a quote is valid for (hours)",
                    ),
                ),
                (
                    "quote_note",
                    models.CharField(
                        blank=True,
                        help_text="For example: Tax included.",
                        max_length=200,
                        verbose_name="line under the total",
                    ),
                ),
                (
                    "provider",
                    models.CharField(
                        choices=[("transfer", "Bank transfer"), ("mercadopago", "Mercado Pago"), ("stripe", "Stripe")],
                        default="transfer",
                        max_length=12,
                        verbose_name="payments by",
                    ),
                ),
                (
                    "bank_details",
                    models.TextField(
                        blank=True,
                        help_text="Sent to the customer as written.",
                        max_length=600,
                        verbose_name="bank details",
                    ),
                ),
            ],
            options={
                "verbose_name": "sales settings",
                "verbose_name_plural": "sales settings",
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_shop")],
            },
        ),
        migrations.CreateModel(
            name="Payment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "provider",
                    models.CharField(
                        choices=[("transfer", "Bank transfer"), ("mercadopago", "Mercado Pago"), ("stripe", "Stripe")],
                        max_length=12,
                        verbose_name="payments by",
                    ),
                ),
                ("reference", models.UUIDField(default=uuid.uuid4, unique=True)),
                ("external_id", models.CharField(blank=True, db_index=True, max_length=255)),
                ("url", models.TextField(blank=True)),
                ("amount", models.DecimalField(decimal_places=2, max_digits=20, verbose_name="total")),
                ("currency", models.CharField(max_length=3, verbose_name="currency")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("paid", "Paid"),
                            ("expired", "Expired"),
                            ("mismatch", "Does not match the order"),
                        ],
                        default="pending",
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="created")),
                ("check_at", models.DateTimeField(null=True)),
                (
                    "order",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="payments",
                        to="commerce.order",
                        verbose_name="order",
                    ),
                ),
            ],
            options={
                "verbose_name": "payment",
                "verbose_name_plural": "payments",
                "default_permissions": ("view",),
                "indexes": [
                    models.Index(
                        condition=models.Q(("check_at__isnull", False)), fields=["check_at"], name="payment_to_check"
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("status", "pending")), fields=("order",), name="one_open_payment"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Price",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "from_quantity",
                    models.PositiveIntegerField(
                        default=1,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="from quantity",
                    ),
                ),
                (
                    "amount",
                    models.DecimalField(
                        decimal_places=2,
                        max_digits=12,
                        validators=[django.core.validators.MinValueValidator(Decimal("0.01"))],
                        verbose_name="price",
                    ),
                ),
                (
                    "category",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="conversations.clientcategory",
                        verbose_name="category",
                    ),
                ),
                (
                    "product",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="prices", to="commerce.product"
                    ),
                ),
            ],
            options={
                "verbose_name": "special price",
                "verbose_name_plural": "category and volume prices",
                "ordering": ["from_quantity"],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("category__isnull", False)),
                        fields=("product", "category", "from_quantity"),
                        name="one_price",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("category", None)), fields=("product", "from_quantity"), name="one_tier"
                    ),
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="quote",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "open")), fields=("conversation",), name="one_open_quote"
            ),
        ),
        # A ref is read out by customers: four digits, and a different thousand for each kind.
        migrations.RunSQL("ALTER TABLE commerce_quote ALTER COLUMN ref RESTART WITH 3001", migrations.RunSQL.noop),
        migrations.RunSQL("ALTER TABLE commerce_order ALTER COLUMN ref RESTART WITH 5001", migrations.RunSQL.noop),
    ]
