"""The steps that choose a product's options: first the groups that need a pick, and then whichever others they want."""

import math
from dataclasses import dataclass
from decimal import Decimal

from commerce import quantities
from commerce.by_buttons import state
from commerce.by_buttons.state import PER_PAGE, Action, Awaited, Step
from commerce.catalogue import tags
from commerce.catalogue.how_sold import options
from commerce.catalogue.how_sold.options import Choice, Group
from commerce.models import OptionGroup, Product
from commerce.pricing import picks
from commerce.pricing.picks import Pick
from conversations.context import TurnContext
from skills_app.tools import Staged

COUNTS_OFFERED = 8
GROUPS_PER_PAGE = 6
Choices = list[tuple[str, Step]]


@dataclass(frozen=True)
class Dish:
    """A product whose options are being chosen. The step has its quantity and the picks so far."""

    ctx: TurnContext
    step: Step
    product: Product
    groups: list[Group]

    @classmethod
    def of(cls, ctx: TurnContext, step: Step, product: Product) -> "Dish":
        """Drops any pick that is no longer offered."""
        groups = options.of([product], category_id=ctx.client.category_id)[product.pk]
        offered = {choice.code for group in groups for choice in group.choices if not choice.is_sold_out}
        return cls(ctx, step.but(options=tuple(one for one in step.options if one[0] in offered)), product, groups)

    @property
    def can_be_made(self) -> bool:
        return all(self._open(group) for group in self.groups if self._count(group) < group.row.least)

    def next_question(self) -> Staged:
        in_hand = [group for group in self.groups if group.row.pk == self.step.group and self._open(group)]
        lacking = [group for group in self.groups if self._count(group) < group.row.least]
        return self._list((in_hand + lacking)[0]) if in_hand or lacking else self._review()

    def ask_count(self) -> Staged:
        for group in self.groups:
            for choice in self._open(group):
                if choice.code == self.step.option:
                    room = self._room(group, choice)
                    counts = sorted({*range(1, min(room, COUNTS_OFFERED) + 1), room})
                    question = self.ctx.business.say("options_how_many", option=choice.option.name)
                    return state.message([question], [(str(one), self._with(group, choice, one)) for one in counts])
        return self.next_question()

    def ask_note(self) -> Staged:
        say = self.ctx.business.say
        return state.message([say("options_note")], [(say("options_no_note"), self._then(note=""))], Awaited.NOTE)

    def _list(self, group: Group) -> Staged:
        say = self.ctx.business.say
        offered = self._open(group)
        page = self.step.page if self.step.page * PER_PAGE < len(offered) else 0
        lines = [*self._so_far(), f"*{group.row.name}*: {self._how_many(group)}"]
        choices: Choices = []
        for number, choice in enumerate(offered[page * PER_PAGE :][:PER_PAGE], start=1):
            lines.append(f"{number}. {choice.option.name}{self._price(group, choice)}")
            then = self._with(group, choice, 1)
            if self._room(group, choice) > 2:
                then = self._then(Action.ASK_COUNT, group=group.row.pk, option=choice.code)
            choices.append((f"{number}. {choice.option.name}", then))
        if len(offered) > PER_PAGE:  # the last page leads back to the first
            choices.append((say("browse_more"), self._then(group=group.row.pk, page=page + 1)))
        if self._count(group) >= group.row.least:
            choices.append((say("options_done"), self._then()))
        return state.message(lines, [*choices, self._way_out()], Awaited.PRODUCT)

    def _review(self) -> Staged:
        business = self.ctx.business
        usual = tags.of(self.product, self.ctx.client.category_id, business).price
        each = picks.unit_price(usual, self._all_picks())
        with_room = [group for group in self.groups if self._open(group)]
        page = self.step.page if self.step.page * GROUPS_PER_PAGE < len(with_room) else 0
        choices = [(business.say("options_add"), self._then(Action.ADD_CHOSEN))]
        lines = [*self._so_far(), business.say("options_review", price=business.money(each))]
        for number, group in enumerate(with_room[page * GROUPS_PER_PAGE :][:GROUPS_PER_PAGE], start=1):
            lines.append(f"{number}. {group.row.name}")  # whole, because a row's title is cut short
            choices.append((lines[-1], self._then(group=group.row.pk)))
        if len(with_room) > GROUPS_PER_PAGE:
            choices.append((business.say("browse_more"), self._then(page=page + 1)))
        choices += [(business.say("options_write_note"), self._then(Action.ASK_NOTE)), self._way_out()]
        return state.message(lines, choices, Awaited.PRODUCT)

    def _so_far(self) -> list[str]:
        quantity = quantities.show(Decimal(self.step.quantity), self.ctx.business.locale)
        picked = picks.in_words(self._all_picks())
        return [f"{quantity} × {self.product.label}", *picks.as_details([*picked, self.step.note])]

    def _how_many(self, group: Group) -> str:
        say = self.ctx.business.say
        row, count = group.row, self._count(group)
        if count < row.least:
            said = say("options_pick", count=row.least - count)
        else:
            said = say("options_pick_up_to", count=row.most - count) if row.most else say("options_pick_any")
        if row.pricing != OptionGroup.Pricing.ADD and row.limit > 1:
            return f"{said} {say(f'options_{row.pricing}')}"
        return f"{said} {say('options_free', count=row.free)}" if row.free else said

    def _price(self, group: Group, choice: Choice) -> str:
        sign = "+" if group.row.pricing == OptionGroup.Pricing.ADD else ""
        return f" ({sign}{self.ctx.business.money(choice.price)})" if choice.price else ""

    def _way_out(self) -> tuple[str, Step]:
        say = self.ctx.business.say
        if self.step.options:
            return say("options_start_over"), self._then(options=())
        return say("options_leave_it"), self.step.then(Action.TAKE_NEXT)

    def _then(self, action: Action = Action.CHOOSE, **details: object) -> Step:
        line = {name: getattr(self.step, name) for name in ("sku", "quantity", "options", "note")}
        return self.step.then(action, **(line | details))

    def _with(self, group: Group, choice: Choice, count: int) -> Step:
        picked = dict(self.step.options)
        picked[choice.code] = picked.get(choice.code, 0) + count
        return self._then(options=tuple(picked.items()), group=group.row.pk)

    def _picks(self, group: Group) -> list[Pick]:
        picked = dict(self.step.options)
        return [group.pick(choice, picked[choice.code]) for choice in group.choices if choice.code in picked]

    def _all_picks(self) -> list[Pick]:
        return [pick for group in self.groups for pick in self._picks(group)]

    def _count(self, group: Group) -> int:
        return sum(pick.quantity for pick in self._picks(group))

    def _open(self, group: Group) -> list[Choice]:
        """Those of which they can still pick one."""
        return [choice for choice in group.choices if self._room(group, choice) > 0]

    def _room(self, group: Group, choice: Choice) -> int:
        """How many more of it they can pick."""
        if choice.is_sold_out:
            return 0
        most = group.row.limit if group.row.repeats else 1
        if choice.stock is not None:
            most = min(most, int(choice.stock // math.ceil(Decimal(self.step.quantity))))
        return min(most - dict(self.step.options).get(choice.code, 0), group.row.limit - self._count(group))
