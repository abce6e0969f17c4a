// Cuts the tables of countries and of elements from their packages.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

const one = (value) => (value === '' || value === undefined ? [] : [value]);
/** The atomic number that ends each period. */
const NOBLE_GASES = [2, 10, 18, 36, 54, 86, 118];
const BRITISH = { Aluminum: 'Aluminium', Sulfur: 'Sulphur', Cesium: 'Caesium' };

function placeOf(number) {
  const period = NOBLE_GASES.findIndex((last) => number <= last);
  const [fromLeft, fromRight] = [number - (NOBLE_GASES[period - 1] ?? 0), NOBLE_GASES[period] - number];
  // The lanthanoids and actinoids, but for the last of each, stand in no group.
  const group = fromRight === 0 ? 18 : fromLeft <= 2 ? fromLeft : fromRight < 16 ? 18 - fromRight : '';
  return [period + 1, group].map((value) => one(String(value)));
}

function elementRow({ name, symbol, atomicNumber, atomicMass, groupBlock, standardState, meltingPoint, boilingPoint }) {
  const celsius = (kelvin) => one(kelvin && `about ${Math.round(kelvin - 273.15)} °C`);
  const mass = String(Number(Number.parseFloat(atomicMass).toFixed(3)));
  return [
    [[name.toLowerCase(), ...one(BRITISH[name])]],
    [symbol],
    [String(atomicNumber)],
    ...placeOf(atomicNumber),
    [[groupBlock, groupBlock.replace(/s$/, 'se').concat('s')]],
    one(standardState),
    [mass],
    celsius(meltingPoint),
    celsius(boilingPoint),
  ];
}

export function cutTables() {
  const { countries, continents, languages } = require('countries-list');
  const { currencies } = require('countries-list/currencies');
  const countryRow = ({ name, alias = [], capital, continent, currency, languages: spoken }) => [
    [[name, ...alias]],
    one(capital && [capital, capital.replace(/ D\.C\.| City$/, ''), capital.replaceAll('.', '')]),
    [continents[continent]],
    currency.slice(0, 1).flatMap((code) => one(currencies[code]?.name)),
    spoken.map((code) => languages[code].name),
  ];
  return {
    countries: {
      columns: ['country', 'capital', 'continent', 'currency', 'language'],
      rows: Object.values(countries)
        .filter(({ partOf }) => !partOf)
        .map(countryRow),
    },
    elements: {
      columns:
        'element,symbol,atomic number,period,group,family,standard state,atomic mass,melting point,boiling point'.split(
          ',',
        ),
      rows: require('periodic-table').all().map(elementRow),
    },
  };
}
