/** All external scores. Each of these modules exports only metric definitions. */
export * from './pair-counting';
export * from './information';
export * from './set-matching';
