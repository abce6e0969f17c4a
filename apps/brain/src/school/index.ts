export { School } from '@brain/curriculum';
