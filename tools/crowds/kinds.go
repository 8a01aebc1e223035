package main

import _ "embed"

// kind is a sort of crowded level. Everyone starts hungry, so all wake in the first tick.
type kind struct {
	name string
	// rules are what a studio has added to std.
	rules  string
	layOut func(l *level, agents int)
}

var (
	//go:embed shops.yaml
	shopRules string
	//go:embed depot.yaml
	depotRules string
)

const hungry = "attributes: {hunger: 85}"

// The village comes first, since the others are measured against it.
var kinds = []kind{
	{"village", "", village},
	{"canteen", "", canteen},
	{"festival", "", festival},
	{"famine", "", famine},
	{"houses", "", houses},
	{"shops", shopRules, shops},
	{"depot", depotRules, depot},
}

// village has plenty of everything in the open, so that few get in each other's way.
func village(l *level, agents int) {
	l.meals = agents
	for green, n := range plots(agents, 25, 24) {
		l.place("SM_Env_Fountain_01", green)
		l.strew("SK_Chr_Villager_01", n, green, 12, hungry)
		l.strew("SM_Food_Apple_01", 2*n, green, 12)
		l.strew("SM_Food_Cheese_01", n, green, 12)
		l.strew("SM_Prop_Bed_01", n, green, 12)
		l.strew("SM_Prop_Bench_01", n/3, green, 12)
	}
}

// canteen has rows of tables for four. Guests sit down and wait, and one agent in eight
// is a waiter, who brings pies from a counter and clears the dishes.
func canteen(l *level, agents int) {
	for bay, n := range plots(agents, 32, 16) {
		waiters, counter := (n+7)/8, bay.plus(0, -4)
		guests := n - waiters
		l.meals += guests
		l.place("SM_Prop_Counter_01", counter)
		l.strew("SM_Food_Pie_01", 2*guests, counter, 0.6)
		l.strew("SK_Chr_Waitress_01", waiters, counter, 2)
		l.strew("SK_Chr_Customer_01", guests, bay.plus(0, 4), 5)
		for table, seats := range plots(guests, 4, 4) {
			table = table.plus(bay.x-4, bay.y)
			l.place("SM_Prop_Table_01", table)
			for _, side := range []point{{-0.9, 0}, {0.9, 0}, {0, -0.9}, {0, 0.9}}[:seats] {
				l.place("SM_Prop_Chair_01", table.plus(side.x, side.y))
			}
		}
	}
}

// festival is a canteen without order: stools and food lie anywhere, so that some guests
// can reach a meal from their seat, and waiters have no counter to go back to.
func festival(l *level, agents int) {
	for field, n := range plots(agents, 200, 50) {
		waiters := (n + 7) / 8
		guests := n - waiters
		l.meals += guests
		l.strew("SK_Chr_Customer_01", guests, field, 25)
		l.strew("SK_Chr_Waiter_01", waiters, field, 25)
		l.strew("SM_Prop_Stool_01", n, field, 25)
		l.strew("SM_Food_Sandwich_01", 2*n, field, 25)
	}
}

// famine has one loaf for eight, and waiters with nothing to bring. Most searches find no plan.
func famine(l *level, agents int) {
	for camp, n := range plots(agents, 40, 25) {
		waiters, guests := n/20, n/4
		l.meals += n / 8
		l.strew("SK_Chr_Villager_01", n-guests-waiters, camp, 12, hungry)
		l.strew("SK_Chr_Customer_01", guests, camp, 12)
		l.strew("SK_Chr_Waiter_01", waiters, camp, 12)
		l.strew("SM_Prop_Stool_01", guests/2, camp, 12)
		l.strew("SM_Food_Bread_01", n/8, camp, 12)
	}
}

// houses has families of four in one street. Their food is behind two shut doors.
func houses(l *level, agents int) {
	l.meals = agents
	street := l.add("street", point{}, "class: space")
	for home, n := range plots(agents, 4, 14) {
		hall, pantry := l.add("hall", home, "class: space"), l.add("pantry", home.plus(4, 0), "class: space")
		l.place("SM_Bld_Door_01", home.plus(0, -3), "joins: ["+street+", "+hall+"]")
		l.place("SM_Bld_Door_01", home.plus(3, 0), "joins: ["+hall+", "+pantry+"]")
		l.strew("SK_Chr_Villager_01", n, home.plus(0, -6), 2, "in: "+street, hungry)
		l.strew("SM_Prop_Bed_01", n, home, 2.5, "in: "+hall)
		l.strew("SM_Food_Cheese_01", 3*n, home.plus(4, 0), 0.8, "in: "+pantry)
	}
}

// shops has no food but the stock of a kiosk for every thirty, which serves three at a time.
func shops(l *level, agents int) {
	l.meals = agents
	for square, n := range plots(agents, 30, 22) {
		l.place("SM_Prop_Kiosk_01", square, "class: bun_kiosk")
		l.strew("SK_Chr_Villager_01", n, square, 11, "class: shopper", hungry)
	}
}

// depot has porters who share out jobs: any of them may fill any order, with a parcel from any pallet.
func depot(l *level, agents int) {
	l.meals = agents
	for yard, n := range plots(agents, 20, 30) {
		l.strew("SK_Chr_Villager_01", n, yard, 15, "class: porter", hungry)
		l.strew("SM_Food_Sandwich_01", 2*n, yard, 15)
		l.strew("SM_Prop_Pallet_01", (n+4)/5, yard, 4, "class: parcel_pallet")
		l.strew("SM_Prop_Mailbox_01", 2*n, yard, 15, "class: drop_point")
	}
}
