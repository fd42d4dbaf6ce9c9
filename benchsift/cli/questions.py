"""Commands that take names as options, and the slips that people make with those."""

from typing import Any

from typer.core import TyperCommand

NAMES = ("model", "hardware", "quant", "engine")


class Question(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Of a repeated option the last would count, and the answer be to another question than was asked."""
        given, extra, order = self.make_parser(ctx).parse_args(list(args))
        for option in order:
            if option.name in NAMES and not option.multiple and order.count(option) > 1:
                advice = ' A rig is one name, such as "3090 + p40".' * (option.name == "hardware")
                ctx.fail(f"--{option.name} is given more than once, and takes one name.{advice}")
        if extra and "help" not in given:
            ctx.fail(f'{extra[0]!r} belongs to no option. Give names like this: --model "qwen3 32b" --hardware 3090')
        return super().parse_args(ctx, args)
