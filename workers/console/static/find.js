// Turns the three controls of a field's filter into one parameter, such as total>=1000.
import { all, one } from "./common.js";

const [name, operator, value] = all("#field-filter :is(select, input)");

function offerOperators() {
  const ordered = ["amount", "date"].includes(name.selectedOptions[0].dataset.type);
  for (const option of operator.options) option.disabled = !ordered && option.value !== "=";
  if (!ordered) operator.value = "=";
}

name.onchange = offerOperators;
one("form.search").onformdata = ({ formData }) => {
  if (value.value.trim()) formData.append("field", name.value + operator.value + value.value.trim());
};

// A filter that was not understood goes back into its boxes.
const refused = one("#field-filter").dataset.refused.match(/^(\w+) *([<>]=?|=) *(.*)$/);
if (refused) {
  if ([...name.options].some((option) => option.value === refused[1])) name.value = refused[1];
  [operator.value, value.value] = [refused[2].replace(/^[<>]$/, "$&="), refused[3]];
  value.focus();
}
offerOperators();
