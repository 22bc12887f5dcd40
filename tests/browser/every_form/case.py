"""How a test reaches one form, and what it types there."""

from collections.abc import Callable
from dataclasses import dataclass, field

from playwright.sync_api import expect


@dataclass
class Case:
    name: str
    path: str
    # Names of buttons or menu items, or functions of the page.
    opens: list
    call: str
    # By the names of the controls. "" is the only one of an editor.
    typed: dict = field(default_factory=dict)
    # The member to pick, in a form that has nothing to type.
    picks: str = ""
    # The parameter of the first control, where it is named otherwise.
    parameter: str = ""
    # What submits it, if not its own button.
    key: str = ""
    button: str = ""
    # Only for a form that changes something: all that it may send, and a colleague's change to the first control.
    sends: str = ""
    meanwhile: Callable | None = None
    # An editor that opens by itself while it holds a draft.
    reopens: bool = False

    def form(self, page):
        return page.locator(f'[data-form="{self.name}"]').last

    def control(self, page, name):
        return self.form(page).locator(f'[name="{name}"]' if name else "textarea, input:not([type])").first

    def open(self, page, address, *, again=False):
        go(page, address)
        for step in [] if again and self.reopens else self.opens:
            step(page) if callable(step) else _pressable(page, step).click()
        expect(self.form(page)).to_be_visible()

    def type(self, page):
        for name, value in self.typed.items():
            control = self.control(page, name)
            if value is True:
                control.check()
            elif control.evaluate("(control) => control.tagName") == "SELECT":
                control.select_option(value)
            else:
                control.fill(value)
        if self.picks:
            if self.parameter:
                self.control(page, self.parameter).click()
            page.get_by_role("option", name=f"@{self.picks}").click()

    def expect_typed(self, page):
        for name, value in self.typed.items():
            shown = expect(self.control(page, name))
            shown.to_be_checked() if value is True else shown.to_have_value(value)
        if self.picks:
            expect(self.form(page)).to_contain_text(f"@{self.picks}")

    def submit(self, page):
        if self.key:
            return self.control(page, next(iter(self.typed))).press(self.key)
        form = self.form(page)
        button = form.get_by_role("button", name=self.button) if self.button else form.locator("[type=submit]")
        expect(button).to_have_attribute("aria-busy", "false")
        expect(button).to_be_enabled()
        # By the keyboard, since a refusal moves the button under the resting pointer.
        return button.press("Enter")


def go(page, address):
    page.evaluate("(to) => { history.pushState(null, '', to); dispatchEvent(new PopStateEvent('popstate')) }", address)


def _pressable(page, name):
    button, item = (page.get_by_role(role, name=name, exact=True) for role in ("button", "menuitem"))
    return button.or_(item).last
