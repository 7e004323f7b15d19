// @ts-check
// Sorts tables by a click on a heading, and keeps what is copied legible. The page is whole without it.
"use strict";

const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * What a row holds under a heading: a number, a text, or null where nothing was measured.
 * @param {HTMLTableRowElement} row
 * @param {HTMLTableCellElement} heading
 * @returns {number | string | null}
 */
function keyOf(row, heading) {
	const cell = row.cells[heading.cellIndex];

	if (!cell)
		return null;
	if (heading.dataset.sort === "text")
		return cell.textContent;
	return cell.dataset.value === undefined ? null : Number(cell.dataset.value);
}

/**
 * Rows without a value go last in both directions.
 * @param {number | string | null} a
 * @param {number | string | null} b
 * @param {1 | -1} direction
 * @returns {number}
 */
function compareKeys(a, b, direction) {
	if (a === null || b === null)
		return Number(a === null) - Number(b === null);
	if (typeof a === "number" && typeof b === "number")
		return direction * (a - b);
	return direction * collator.compare(String(a), String(b));
}

/**
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 * @returns {void}
 */
function sortBy(table, heading) {
	const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
	const body = table.tBodies[0];
	const rows = Array.from(body.rows);

	rows.sort((a, b) => compareKeys(keyOf(a, heading), keyOf(b, heading), direction));
	body.append(...rows);
	table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
	heading.setAttribute("aria-sort", direction === 1 ? "ascending" : "descending");
}

for (const table of document.querySelectorAll("table")) {
	for (const heading of table.querySelectorAll("th")) {
		if (!heading.dataset.sort)
			continue;
		const button = document.createElement("button");

		button.title = "Sort by this column";
		button.append(...heading.childNodes);
		heading.append(button);
		heading.addEventListener("click", () => sortBy(table, heading));
	}
}

// The browser copies the colours of the moment, and other programs keep only some of the dark ones.
for (const type of ["copy", "dragstart"]) {
	document.addEventListener(type, () => {
		document.documentElement.classList.add("light");
		requestAnimationFrame(() => document.documentElement.classList.remove("light"));
	});
}
